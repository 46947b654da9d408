package runlog

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"runboard/backend/api"
	"runboard/backend/store"
)

const pageLimit = 256 << 10

var decoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecoderMaxMemory(16<<20)) // the options are valid
	return d
})

// piece is a kept part of a log: in data, or else in a segment file or a chunk.
type piece struct {
	store.LogChunk
	data []byte
}

func (p piece) end() int64 { return p.Start + p.Size }

// view is a log at one moment. Wherever its pieces do not meet there is a gap.
type view struct {
	logs   *Logs
	runID  string
	pieces []piece
	size   int64
	pruned bool
}

func (l *Logs) view(runID string) (*view, error) {
	v := &view{logs: l, runID: runID}
	if w := l.writer(runID); w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		tail := w.tail(recentSize)
		tail.data = bytes.Clone(tail.data)
		v.fill(w.spool.segments, tail, w.readable())
		return v, nil
	}
	log, _, err := l.db.Log(runID)
	if err != nil {
		return nil, err
	}
	tail := piece{data: log.Tail}
	tail.Size, tail.Line = int64(len(log.Tail)), log.TailLine
	tail.Start = log.Size - tail.Size
	var parts []store.LogChunk
	if tail.Start > 0 {
		// In this order, a segment that is being compressed is in one list or both.
		parts = segmentsIn(l.spoolDir(runID))
		chunks, err := l.db.LogChunks(runID)
		if err != nil {
			return nil, err
		}
		parts = append(parts, chunks...)
		slices.SortFunc(parts, byStart)
	}
	v.pruned = log.Pruned
	v.fill(slices.Compact(parts), tail, log.Size)
	return v, nil
}

func (v *view) fill(parts []store.LogChunk, tail piece, size int64) {
	v.size = size
	for _, part := range parts {
		if part.Size = min(part.Size, min(tail.Start, size)-part.Start); part.Size > 0 {
			v.pieces = append(v.pieces, piece{LogChunk: part})
		}
	}
	if tail.Size = size - tail.Start; tail.Size > 0 {
		tail.data = tail.data[:tail.Size]
		v.pieces = append(v.pieces, tail)
	}
}

// load gives nothing for a piece that was dropped since the view was taken.
func (v *view) load(p piece) ([]byte, error) {
	if p.data != nil {
		return p.data, nil
	}
	data, err := os.ReadFile(segmentPath(v.logs.spoolDir(v.runID), p.LogChunk))
	if errors.Is(err, fs.ErrNotExist) {
		if data, _, err = v.logs.db.LogChunkData(v.runID, p.Start); err == nil {
			data, err = decoder().DecodeAll(data, nil)
		}
	}
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "The output of run %s cannot be read: %w.", v.runID, err)
	}
	return data[:min(int64(len(data)), p.Size)], nil
}

// read gives up to pageLimit bytes without a gap, from the first that was kept at or after offset.
func (v *view) read(offset int64) (start int64, data []byte, err error) {
	start = v.size
	for _, p := range v.pieces {
		if p.end() <= offset {
			continue
		}
		if len(data) == pageLimit || len(data) > 0 && p.Start != start+int64(len(data)) {
			break
		}
		loaded, err := v.load(p)
		if err != nil {
			return 0, nil, err
		}
		loaded = loaded[min(max(0, offset-p.Start), int64(len(loaded))):]
		if len(data) == 0 && len(loaded) > 0 {
			start = max(offset, p.Start)
		}
		data = append(data, loaded[:min(len(loaded), pageLimit-len(data))]...)
	}
	return start, data, nil
}

// Page reads a log with its colours from offset, or from a whole line that far
// before the end if it is negative. It leaves Done to the caller.
func (l *Logs) Page(runID string, offset int64) (api.LogPage, error) {
	v, err := l.view(runID)
	if err != nil {
		return api.LogPage{}, err
	}
	if offset < 0 {
		if offset, err = v.lineStart(max(0, v.size+offset)); err != nil {
			return api.LogPage{}, err
		}
	}
	offset = min(offset, v.size)
	page := api.LogPage{Offset: offset, Next: v.size, Size: v.size}
	if v.pruned && offset < v.size {
		page.Text = prunedNote
		return page, nil
	}
	start, data, err := v.read(offset)
	if err != nil {
		return api.LogPage{}, err
	}
	if start > offset {
		page.Text = "\n" + gapNote(start-offset) + "\n"
		whole := fromWholeRune(data)
		start, data = start+int64(len(data)-len(whole)), whole
	}
	room := pageLimit - len(page.Text)
	if len(validText(data)) > room || len(data) > room {
		data = wholeRunes(data[:min(len(data), room/3)]) // a replaced byte takes three
	} else if whole := wholeRunes(data); start+int64(len(data)) < v.size && len(whole) > 0 {
		data = whole
	}
	page.Text += validText(data)
	page.Next = start + int64(len(data))
	return page, nil
}

// lineStart is where the first whole line at or after offset starts, or else the first whole character.
func (v *view) lineStart(offset int64) (int64, error) {
	if offset == 0 {
		return 0, nil
	}
	start, data, err := v.read(offset - 1)
	if err != nil || start >= offset || len(data) == 0 {
		return offset, err
	}
	if end := bytes.IndexByte(data, '\n'); end >= 0 && start+int64(end)+1 < v.size {
		return start + int64(end) + 1, nil
	}
	return start + int64(len(data)-len(fromWholeRune(data[1:]))), nil
}

func gapNote(size int64) string {
	return fmt.Sprintf("[… %d bytes of output were not kept …]", size)
}
