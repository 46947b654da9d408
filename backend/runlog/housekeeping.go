package runlog

import (
	"errors"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/klauspost/compress/zstd"

	"runboard/backend/store"
)

const (
	retryDelay = 2 * time.Second
	// countEvery bounds the rows that the next start has to add up.
	countEvery = 1000
)

var errClosing = errors.New("closing")

// saved hands a log over from its writer to the database.
func (l *Logs) saved(log store.Log, hasFiles bool) {
	l.mu.Lock()
	if w := l.live[log.RunID]; w != nil {
		w.mu.Lock()
		w.spool.retired = true
		hasFiles = hasFiles || w.spooled > 0
		w.mu.Unlock()
	}
	delete(l.live, log.RunID)
	delete(l.unsaved, log.RunID)
	if hasFiles {
		l.spooled = append(l.spooled, log.RunID)
	}
	l.mu.Unlock()
	_, total := l.limits()
	if full := l.usage.Add(log.Stored()) > total; full || hasFiles || l.finishes.Add(1)%countEvery == 0 {
		l.nudge()
	}
}

func (l *Logs) saveLater(log store.Log) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unsaved[log.RunID] = log
	l.nudge()
}

// LimitsChanged applies a lowered limit to what is already stored.
func (l *Logs) LimitsChanged() { l.nudge() }

func (l *Logs) nudge() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// keepHouse sleeps until there is work, and tries again what the database refuses.
func (l *Logs) keepHouse() {
	defer close(l.closed)
	wake, retry := l.wake, (<-chan time.Time)(nil)
	for {
		select {
		case <-l.closing:
			return
		case <-wake:
		case <-retry:
		}
		// Each step is tried: on a full disk, pruning is what lets the others succeed.
		err := errors.Join(l.saveRefused(), l.compressAll(), l.prune())
		if err != nil && retry == nil && !errors.Is(err, errClosing) {
			slog.Warn("store run output", "error", err)
		}
		if wake, retry = l.wake, nil; err != nil {
			wake, retry = nil, time.After(retryDelay)
		}
	}
}

func (l *Logs) isClosing() bool {
	select {
	case <-l.closing:
		return true
	default:
		return false
	}
}

func (l *Logs) saveRefused() error {
	l.mu.Lock()
	refused := maps.Clone(l.unsaved)
	l.mu.Unlock()
	for _, log := range refused {
		if err := l.db.Write(func(tx *store.Tx) error { return tx.InsertLog(log) }); err != nil {
			return err
		}
		l.saved(log, true)
	}
	return nil
}

func (l *Logs) compressAll() (err error) {
	l.mu.Lock()
	runs := l.spooled
	l.spooled = nil
	l.mu.Unlock()
	for _, runID := range runs {
		if failure := l.compress(runID); failure != nil {
			err = failure
			l.mu.Lock()
			l.spooled = append(l.spooled, runID)
			l.mu.Unlock()
		}
	}
	return err
}

// compress turns a finished log's segments into chunks, each in a short
// transaction. The files go last, so it can start over at any point.
func (l *Logs) compress(runID string) error {
	if l.isClosing() {
		return errClosing
	}
	dir := l.spoolDir(runID)
	log, _, err := l.db.Log(runID)
	if err != nil {
		return err
	}
	if log.Spooled > 0 {
		if err := l.storeChunks(runID, dir); err != nil {
			return err
		}
	}
	_ = os.RemoveAll(dir) // What stays is harmless, and Recover tries again.
	return nil
}

func (l *Logs) storeChunks(runID, dir string) error {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	if err != nil {
		return err
	}
	var total int64
	var packed []byte
	for _, segment := range segmentsIn(dir) {
		if l.isClosing() {
			return errClosing
		}
		data, err := os.ReadFile(segmentPath(dir, segment))
		if err != nil {
			return err
		}
		packed = encoder.EncodeAll(data, packed[:0])
		total += int64(len(packed))
		if err := l.db.Write(func(tx *store.Tx) error { return tx.PutLogChunk(runID, segment, packed) }); err != nil {
			return err
		}
	}
	return l.db.Write(func(tx *store.Tx) error { return tx.UnspoolLog(runID, total) })
}

// prune goes a little below the limit, so that the next run does not have to prune again.
func (l *Logs) prune() error {
	_, total := l.limits()
	target := total - min(total/10, 64<<20)
	estimate := l.usage.Load()
	var usage int64
	err := l.db.Write(func(tx *store.Tx) (err error) {
		usage, err = tx.LogUsage()
		return err
	})
	full := usage > total
	for err == nil && full && usage > target {
		if l.isClosing() {
			return errClosing
		}
		err = l.db.Write(func(tx *store.Tx) (err error) {
			usage, err = tx.PruneLogs(target)
			return err
		})
	}
	if err != nil {
		return err
	}
	if l.usage.Add(usage-estimate) > total { // logs were added meanwhile
		l.nudge()
	}
	if full {
		return l.db.Shrink()
	}
	return nil
}
