package runlog

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/store"
)

const (
	segmentName = "%d-%d.log" // its offset, and the line ends before it
	excerptName = "excerpt.json"
)

// spool is a live log's segment files. Past the limit it drops segments from
// the middle, and what the disk refuses becomes a gap in the same way.
type spool struct {
	dir         string
	limit       int64
	segmentSize int64
	// batch is how much may wait in memory, and so the most that a row holds.
	batch int64

	segments []store.LogChunk
	file     *os.File // the last segment, while it can grow
	kept     int64
	lines    int64
	retired  bool // the files are no longer the writer's
}

func newSpool(dir string, limit int64) *spool {
	limit = max(limit, 4<<10)
	return &spool{dir: dir, limit: limit, segmentSize: min(limit/16, 1<<20), batch: min(limit/8, 64<<10)}
}

func (s *spool) end() int64 {
	if len(s.segments) == 0 {
		return 0
	}
	last := s.segments[len(s.segments)-1]
	return last.Start + last.Size
}

func (s *spool) write(offset int64, data []byte) {
	for len(data) > 0 && (s.file != nil || s.openSegment(offset)) {
		last := &s.segments[len(s.segments)-1]
		n, err := s.file.Write(data[:min(int64(len(data)), s.segmentSize-last.Size)])
		last.Size += int64(n)
		s.kept += int64(n)
		s.lines += countLines(data[:n])
		offset, data = offset+int64(n), data[n:]
		if err != nil || last.Size == s.segmentSize {
			s.closeFile()
		}
		if last.Size == 0 {
			s.drop(len(s.segments) - 1)
		}
		s.trim()
		if err != nil {
			break
		}
	}
	s.lines += countLines(data)
}

func (s *spool) openSegment(offset int64) bool {
	if len(s.segments) == 0 && os.MkdirAll(s.dir, 0o700) != nil {
		return false
	}
	segment := store.LogChunk{Start: offset, Line: s.lines}
	file, err := os.OpenFile(segmentPath(s.dir, segment), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return false
	}
	s.file, s.segments = file, append(s.segments, segment)
	return true
}

func (s *spool) closeFile() {
	if s.file != nil {
		_ = s.file.Close()
		s.file = nil
	}
}

// trim gives half of the limit to the start of the log, and the rest to its end.
func (s *spool) trim() {
	for s.kept > s.limit {
		s.drop(slices.IndexFunc(s.segments, func(c store.LogChunk) bool { return c.Start+c.Size > s.limit/2 }))
	}
}

func (s *spool) drop(i int) {
	_ = os.Remove(segmentPath(s.dir, s.segments[i]))
	s.kept -= s.segments[i].Size
	s.segments = slices.Delete(s.segments, i, i+1)
}

func (s *spool) saveExcerpt(excerpt Excerpt) {
	path := filepath.Join(s.dir, excerptName)
	text, err := api.Marshal(excerpt)
	if err != nil || os.WriteFile(path+".new", text, 0o600) != nil || os.Rename(path+".new", path) != nil {
		_ = os.Remove(path) // Recover does better without one than with a stale one.
	}
}

func segmentPath(dir string, segment store.LogChunk) string {
	return filepath.Join(dir, fmt.Sprintf(segmentName, segment.Start, segment.Line))
}

func segmentsIn(dir string) (segments []store.LogChunk) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var segment store.LogChunk
		if _, err := fmt.Sscanf(entry.Name(), segmentName, &segment.Start, &segment.Line); err != nil {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Size() > 0 {
			segment.Size = info.Size()
			segments = append(segments, segment)
		}
	}
	slices.SortFunc(segments, byStart)
	return segments
}

func byStart(a, b store.LogChunk) int { return cmp.Compare(a.Start, b.Start) }
