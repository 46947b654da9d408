package hooks

import (
	"os"
	"path/filepath"
	"time"
)

// scratchLifetime is far longer than a line waits for the owner and then runs.
const scratchLifetime = 7 * 24 * time.Hour

func scratchDir(data string) string { return filepath.Join(data, "hooks") }

// scratch makes the folder for the small files that rewritten lines use.
func (r Route) scratch() (string, error) {
	dir := scratchDir(r.Data)
	return dir, os.MkdirAll(dir, 0o700)
}

// Sweep removes the files that agents' lines left long ago. What cannot be removed waits for the next time.
func Sweep(data string) {
	entries, _ := os.ReadDir(scratchDir(data))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > scratchLifetime {
			_ = os.RemoveAll(filepath.Join(scratchDir(data), entry.Name()))
		}
	}
}
