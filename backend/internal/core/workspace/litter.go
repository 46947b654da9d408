package workspace

import (
	"os"
	"path/filepath"
	"time"

	"runboard/backend/internal/tempname"
)

// savedFolders are where the app saves files, each with how many levels of folders below it count.
var savedFolders = map[string]int{".": 0, ".agent": 3, "backlog": 1, ".backlog": 1, ".vscode": 0, ".cursor": 0, ".claude": 0, ".codex": 0, ".gemini": 0}

// removeUnfinishedSaves clears away the temporary files of saves that a crash cut short.
func removeUnfinishedSaves(root string, before time.Time) {
	for folder, depth := range savedFolders {
		sweep(filepath.Join(root, folder), depth, before)
	}
}

func sweep(dir string, depth int, before time.Time) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() && depth > 0:
			sweep(filepath.Join(dir, name), depth-1, before)
		case tempname.OfAnotherProcess(name):
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.ModTime().Before(before) {
				_ = os.Remove(filepath.Join(dir, name)) // One that stays does no harm.
			}
		}
	}
}
