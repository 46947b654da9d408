package runlog

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

const (
	// writeStep bounds what one step of a Write adds to memory.
	writeStep = 64 << 10
	// recentSize is how much of the end stays in memory; it is also the longest chart line.
	recentSize = 256 << 10
	// persistDelay spares a quick run the files.
	persistDelay = 500 * time.Millisecond
)

// Writer takes one run's output. It is safe for concurrent use.
type Writer struct {
	logs    *Logs
	runID   string
	publish func(api.Output)
	// publishing keeps calls of publish in order. It is taken before mu.
	publishing sync.Mutex

	mu             sync.Mutex
	recent         window // both streams, as they arrived
	stdout, stderr ends
	spool          *spool
	spooled        int64 // how much the spool was given
	scanner        scanner
	finished       bool
	waiters        map[int64]chan struct{} // by the offset that they wait past

	published              int64
	publishedAt            time.Time
	publishDue, persistDue *time.Timer
}

type stream struct {
	w    *Writer
	ends *ends
}

// Stdout takes the run's standard output.
func (w *Writer) Stdout() io.Writer { return stream{w, &w.stdout} }

// Stderr takes the run's standard error.
func (w *Writer) Stderr() io.Writer { return stream{w, &w.stderr} }

func (s stream) Write(data []byte) (int, error) {
	w := s.w
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished || len(data) == 0 {
		return len(data), nil
	}
	for step := range slices.Chunk(data, writeStep) {
		s.ends.add(step)
		if len(w.recent.data)+len(step) > 4*recentSize {
			w.scanner.scanIfAffordable(w.recent)
			w.recent.keepLast(recentSize)
		}
		w.recent.data = append(w.recent.data, step...)
		if w.recent.end()-w.spooled >= w.spool.batch {
			w.flush()
		}
	}
	if w.persistDue == nil {
		w.persistDue = time.AfterFunc(persistDelay, w.persist)
	}
	w.announce()
	return len(data), nil
}

// Size is the number of bytes printed so far.
func (w *Writer) Size() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.recent.end()
}

// Live is what the output says so far. In a flood it comes from samples and the end.
func (w *Writer) Live() api.Live {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.scanner.scan(w.recent)
}

// Finish ends the log, and stores it in one transaction with also. If that
// fails, the excerpt is still right, and the log stays readable and is stored later.
func (w *Writer) Finish(also func(*store.Tx) error) (Excerpt, error) {
	w.mu.Lock()
	w.finished = true
	for _, timer := range []*time.Timer{w.publishDue, w.persistDue} {
		if timer != nil {
			timer.Stop()
		}
	}
	w.spool.closeFile()
	excerpt := excerptOf(&w.stdout, &w.stderr)
	tail := w.tail(w.spool.batch)
	log := store.Log{
		RunID: w.runID, Size: w.recent.end(), Tail: tail.data, TailLine: tail.Line,
		Stdout: excerpt.Stdout, Stderr: excerpt.Stderr, Truncated: excerpt.Truncated,
	}
	if tail.Start > 0 {
		log.Spooled = w.spool.kept
	}
	hasFiles := w.spooled > 0
	w.mu.Unlock()
	w.publishNow()

	err := w.logs.db.Write(func(tx *store.Tx) error {
		if log.Size > 0 {
			if err := tx.InsertLog(log); err != nil {
				return err
			}
		}
		if also == nil {
			return nil
		}
		return also(tx)
	})
	if err == nil || log.Size == 0 {
		w.logs.saved(log, hasFiles)
	} else {
		w.persist()
		w.logs.saveLater(log)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wakeWaiters()
	return excerpt, err
}

// tail is the part of the log that is read from memory: all of a small log,
// else what the files lack, up to limit. It shares w.recent, and needs w.mu.
func (w *Writer) tail(limit int64) piece {
	size := w.recent.end()
	start := max(w.spool.end(), w.recent.start, size-limit)
	if size <= w.spool.batch {
		start = 0
	}
	lines := w.spool.lines + countLines(w.recent.from(w.spooled))
	data := w.recent.from(start)
	return piece{LogChunk: store.LogChunk{Start: start, Line: lines - countLines(data), Size: size - start}, data: data}
}

// flush needs w.mu.
func (w *Writer) flush() {
	w.spool.write(w.spooled, w.recent.from(w.spooled))
	w.spooled = w.recent.end()
}

// persist puts on disk all that Recover would need.
func (w *Writer) persist() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.persistDue = nil
	if w.recent.end() == 0 || w.spool.retired {
		return
	}
	w.flush()
	// The segments do not say which stream a byte came from.
	if w.stderr.size() > 0 {
		w.spool.saveExcerpt(excerptOf(&w.stdout, &w.stderr))
	}
	if w.finished {
		w.spool.closeFile()
	}
}

// window is the end of a stream, and the offset at which it starts.
type window struct {
	start int64
	data  []byte
}

func (w window) end() int64 { return w.start + int64(len(w.data)) }

func (w window) from(offset int64) []byte { return w.data[offset-w.start:] }

func (w *window) keepLast(n int) {
	if drop := len(w.data) - n; drop > 0 {
		w.start += int64(drop)
		w.data = w.data[:copy(w.data, w.data[drop:])]
	}
}

func countLines(data []byte) int64 { return int64(bytes.Count(data, []byte{'\n'})) }
