package runlog

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/store"
)

// Recover adopts the segment files that an earlier start left, and takes up
// compression and retention. Call it at start; the logs are readable on return.
func (l *Logs) Recover() error {
	defer l.nudge()
	entries, err := os.ReadDir(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		name, ours := strings.CutPrefix(entry.Name(), spoolPrefix)
		if runID, bad := url.QueryUnescape(name); ours && bad == nil && l.writer(runID) == nil {
			err = errors.Join(err, l.adopt(runID))
		}
	}
	return err
}

func (l *Logs) adopt(runID string) error {
	log, found, err := l.db.Log(runID)
	if err != nil {
		return err
	}
	log.RunID = runID
	if segments := segmentsIn(l.spoolDir(runID)); !found && len(segments) > 0 {
		if log, err = l.logOf(runID, segments); err != nil {
			return err
		}
		if err := l.db.Write(func(tx *store.Tx) error { return tx.InsertLog(log) }); err != nil {
			l.saveLater(log)
			return err
		}
	}
	l.saved(log, true)
	return nil
}

func (l *Logs) logOf(runID string, segments []store.LogChunk) (store.Log, error) {
	log, dir := store.Log{RunID: runID}, l.spoolDir(runID)
	for _, segment := range segments {
		log.Size = segment.Start + segment.Size
		log.Spooled += segment.Size
	}
	var excerpt Excerpt
	if text, err := os.ReadFile(filepath.Join(dir, excerptName)); err != nil || api.Unmarshal(text, &excerpt) != nil {
		stdout, err := endsOf(dir, segments)
		if err != nil {
			return log, err
		}
		excerpt = excerptOf(stdout, &ends{})
	}
	log.Stdout, log.Stderr, log.Truncated = excerpt.Stdout, excerpt.Stderr, excerpt.Truncated
	return log, nil
}

// endsOf reads only the segments at either end.
func endsOf(dir string, segments []store.LogChunk) (*ends, error) {
	e, last := &ends{}, segments[len(segments)-1]
	for _, segment := range segments {
		if segment.Start >= endSize && segment.Start+segment.Size < last.Start+last.Size-endSize {
			continue
		}
		data, err := os.ReadFile(segmentPath(dir, segment))
		if err != nil {
			return nil, err
		}
		if segment.Start == e.size() {
			e.add(data)
		} else {
			e.tail = window{start: segment.Start - int64(len(e.head)), data: data}
			e.lines = segment.Line + countLines(data)
		}
	}
	return e, nil
}
