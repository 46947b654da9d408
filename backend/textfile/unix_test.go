//go:build unix

package textfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"runboard/backend/api"
)

func TestReadRefusesFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	if _, err := Read(path, 10); !api.IsCode(err, api.CodeInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestSaveKeepsModeAndLink(t *testing.T) {
	target, _ := written(t, "old")
	must(t, os.Chmod(target, 0o775))
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(target, link))
	file, err := Read(link, 10)
	must(t, err)
	must(t, file.Save("new"))
	expectContent(t, target, "new")
	if info, _ := os.Stat(target); info.Mode() != 0o775 {
		t.Errorf("mode %v", info.Mode())
	}
	must(t, WriteAtomic(link, []byte("private"), 0o600))
	expectContent(t, target, "private")
	if info, _ := os.Stat(target); info.Mode() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestInside(t *testing.T) {
	base := t.TempDir()
	root := filepath.Join(base, "project")
	must(t, os.MkdirAll(filepath.Join(root, "sub"), 0o755))
	must(t, os.Mkdir(filepath.Join(base, "other"), 0o755))
	for link, target := range map[string]string{
		"project/in": "sub", "project/out": "../other", "project/dangling": "../nowhere/file",
		"project/loop": "loop", "project/hook": ".git/hooks/pre-commit", "alias": "project",
	} {
		must(t, os.Symlink(target, filepath.Join(base, link)))
	}
	for path, want := range map[string]bool{
		".": true, "sub/new/file": true, "in/x": true, "..x": true, base + "/alias/sub": true,
		"..": false, "out/x": false, "out/../x": false, "dangling": false, "loop": false, root + "-2": false, "new/../../x": false,
	} {
		for _, top := range []string{root, filepath.Join(base, "alias")} {
			if Inside(top, path) != want {
				t.Errorf("Inside(%q, %q) is not %v", top, path, want)
			}
		}
	}
	for file, refused := range map[string]bool{"in/x": false, "out/x": true, "hook": true} {
		if err := CheckWritable(root, file); api.IsCode(err, api.CodeRefused) != refused {
			t.Errorf("CheckWritable(%q): %v", file, err)
		}
	}
}
