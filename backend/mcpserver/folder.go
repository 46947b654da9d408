package mcpserver

import (
	"path/filepath"

	"runboard/backend/api"
	"runboard/backend/textfile"
)

// folderIn resolves run_command's cwd, which must really lead to a folder of the caller's working tree.
func folderIn(root, cwd string) (string, error) {
	dir := cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !textfile.IsFolder(dir) {
		return "", api.Errorf(api.CodeInvalid, "cwd %.200q is no folder. Name one that exists, from %s.", cwd, root)
	}
	if inside, err := filepath.Rel(root, dir); err != nil || !filepath.IsLocal(inside) {
		return "", api.Errorf(api.CodeInvalid, "cwd %.200q is outside %s. Name a folder inside, or use cd in the command.", cwd, root)
	}
	return dir, nil
}
