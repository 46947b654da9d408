package workspace

import (
	"os"
	"path/filepath"

	"runboard/backend/api"
	"runboard/backend/textfile"
)

// checkFolder refuses work on a project whose folder is gone, where a save would make it again.
func (p *Project) checkFolder() error {
	if textfile.IsFolder(p.Root) {
		return nil
	}
	return api.Errorf(api.CodeNotFound, "The project's folder %s is gone: it was moved, renamed or deleted. Put it back, or open it at its new place.", p.Root)
}

// ExpandHome replaces a leading ~ by the home folder, for a path that no shell has read.
func ExpandHome(path string) string {
	atHome := path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1])
	home, err := os.UserHomeDir()
	if !atHome || err != nil {
		return path
	}
	return filepath.Join(home, path[1:])
}
