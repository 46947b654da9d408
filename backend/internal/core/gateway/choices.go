package gateway

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/mcpconfig"
	"runboard/backend/store"
)

// record saves a choice with its line in the history, and then applies it.
func (s *servers) record(by, subject string, save func(*store.Tx) error, apply func()) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	err := s.DB.Decide(func(tx *store.Tx) error {
		if err := save(tx); err != nil {
			return err
		}
		return tx.AddHistory(api.HistoryEntry{Project: s.project.Root, Ruling: api.RulingEdited, Subject: subject, By: by})
	})
	if err != nil {
		return err
	}
	s.state.Lock()
	apply()
	s.state.Unlock()
	s.changed()
	s.Bus.Changed("", api.TopicRequests)
	return nil
}

// loadChoices reads the sharing and the tools' decisions from the database.
func (s *servers) loadChoices() error {
	s.state.Lock()
	defer s.state.Unlock()
	names, err := s.DB.SharedServers(s.project.Root)
	if err != nil {
		return err
	}
	decisions, err := s.DB.ToolDecisions(s.project.Root)
	if err != nil {
		return err
	}
	s.shared, s.decisions, s.catalog = map[string]bool{}, map[hub.Origin]store.ToolDecision{}, nil
	for _, name := range names {
		s.shared[name] = true
	}
	for _, d := range decisions {
		s.decisions[hub.Origin{Server: d.Server, Tool: d.Tool}] = d
	}
	return nil
}

func (s *servers) share(by, name string, shared bool) error {
	subject := "Stop sharing server " + name
	if shared {
		subject = "Share server " + name
		if _, err := s.lookUp(name); err != nil {
			return err
		}
	}
	return s.record(by, subject, func(tx *store.Tx) error { return tx.ShareServer(s.project.Root, name, shared) }, func() {
		if s.shared[name] = true; !shared {
			delete(s.shared, name)
		}
	})
}

func (s *servers) setDecision(ctx context.Context, by string, input api.ToolDecisionInput) error {
	if !slices.Contains([]api.Decision{api.DecisionAllow, api.DecisionAsk, api.DecisionDeny}, input.Decision) {
		return api.Errorf(api.CodeInvalid, "A tool is set to ask, allow or deny.")
	}
	var tools []hub.Tool
	for _, name := range input.Tools {
		// Only an allow is bound to what the tool says of itself.
		tool := hub.Tool{Name: name}
		if input.Decision == api.DecisionAllow {
			var err error
			if _, tool, err = s.findTool(ctx, instanceKey{input.Server, s.project.Root}, name); err != nil {
				return err
			}
		}
		tools = append(tools, tool)
	}
	return s.decide(by, input.Server, tools, input.Decision)
}

func (s *servers) decide(by, server string, tools []hub.Tool, decision api.Decision) error {
	rows, names := map[hub.Origin]store.ToolDecision{}, []string{}
	for _, tool := range tools {
		rows[hub.Origin{Server: server, Tool: tool.Name}] = store.ToolDecision{Server: server, Tool: tool.Name, Decision: decision, Digest: tool.Digest}
		names = append(names, tool.Name)
	}
	return s.record(by, fmt.Sprintf("Set %s of server %s to %s", strings.Join(names, ", "), server, decision), func(tx *store.Tx) error {
		for _, row := range rows {
			if err := tx.PutToolDecision(s.project.Root, row); err != nil {
				return err
			}
		}
		return nil
	}, func() { maps.Copy(s.decisions, rows) })
}

func (s *servers) inherited() []api.InheritedSource {
	s.loading.Lock()
	defer s.loading.Unlock()
	return s.reader.Inherited(s.options())
}

func (g *Gateway) setInherited(_ context.Context, input api.InheritInput) error {
	if !mcpconfig.IsInheritSetting(input.ID) {
		return api.Errorf(api.CodeInvalid, "There is no setting %q.", input.ID)
	}
	defer g.reloadAll()
	g.editing.Lock()
	defer g.editing.Unlock()
	return g.change(func(next *settings) {
		inherit := map[string]bool{}
		maps.Copy(inherit, next.Inherit)
		inherit[input.ID], next.Inherit = input.Enabled, inherit
	})
}
