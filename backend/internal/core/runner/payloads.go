package runner

import (
	"encoding/json"
	"slices"
	"sync"
)

const (
	keptPayloads     = 32
	keptPayloadBytes = 64 << 20
)

// payloads are the latest results of tool calls, kept whole for callers that come back for them.
type payloads struct {
	mu    sync.Mutex
	kept  []keptPayload
	bytes int
}

type keptPayload struct {
	runID   string
	payload any
	bytes   int
}

func (p *payloads) keep(runID string, payload any) {
	encoded, _ := json.Marshal(payload) // Only its size counts.
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kept, p.bytes = append(p.kept, keptPayload{runID, payload, len(encoded)}), p.bytes+len(encoded)
	for len(p.kept) > keptPayloads || p.bytes > keptPayloadBytes && len(p.kept) > 1 {
		p.bytes -= p.kept[0].bytes
		p.kept = slices.Delete(p.kept, 0, 1)
	}
}

func (p *payloads) of(runID string) any {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, kept := range p.kept {
		if kept.runID == runID {
			return kept.payload
		}
	}
	return nil
}
