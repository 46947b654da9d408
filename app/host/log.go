package host

import (
	"log/slog"
	"os"
	"sync"
)

const maxLogSize = 4 << 20

func (h *Host) openLog() error {
	log := &logFile{path: h.Dir.Path("runboard.log"), limit: maxLogSize}
	if err := log.open(); err != nil {
		return err
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(h.Masker.Writer(log), nil)))
	h.OnClose(log.close)
	return nil
}

// logFile starts afresh when it is full, and keeps what it held as one older file.
type logFile struct {
	path  string
	limit int64

	mu   sync.Mutex
	file *os.File
}

func (l *logFile) open() (err error) {
	l.file, err = os.OpenFile(l.path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	return err
}

func (l *logFile) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if info, err := l.file.Stat(); err == nil && info.Size() >= l.limit {
		_ = l.file.Close() // Windows renames no open file.
		_ = os.Rename(l.path, l.path+".old")
		if err := l.open(); err != nil {
			return 0, err
		}
	}
	return l.file.Write(data)
}

func (l *logFile) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Close()
}
