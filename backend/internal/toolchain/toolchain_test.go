package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func TestPinsChooseOnlyAmongWhatTheOwnerInstalled(t *testing.T) {
	home := t.TempDir()
	for _, version := range []string{".nvm/versions/node/v2.1.0", ".nvm/versions/node/v20.9.0", ".nvm/versions/node/v20.11.1", ".pyenv/versions/3.12.1", ".asdf/installs/ruby/3.3.0"} {
		write(t, filepath.Join(home, version, "bin/program"), "")
	}
	write(t, home+"/.nvm/alias/lts/iron", "v20.9.0\n")
	write(t, home+"/.nvm/alias/default", "lts/iron\n")
	write(t, home+"/planted/1/bin/program", "")
	for _, test := range []struct{ file, text, want string }{
		{".nvmrc", "20\n", ".nvm/versions/node/v20.11.1"},
		{".nvmrc", "\uFEFF# pinned\r\nv2\r\n", ".nvm/versions/node/v2.1.0"},
		{".nvmrc", "default", ".nvm/versions/node/v20.9.0"},
		{".nvmrc", "18", ""},
		{".nvmrc", "../../../planted/1", ""},
		{".python-version", "3.12", ".pyenv/versions/3.12.1"},
		{".tool-versions", "../../planted 1\nlonely\nruby 3.3.0 system\n", ".asdf/installs/ruby/3.3.0"},
	} {
		root := t.TempDir()
		write(t, filepath.Join(root, test.file), test.text)
		var want []string
		if test.want != "" {
			want = []string{filepath.Join(home, test.want, "bin")}
		}
		if got := Find(Place{root, root, filepath.Join(root, "below"), []string{"HOME=" + home}}).Versions; !slices.Equal(got, want) {
			t.Errorf("%s with %q: got %q, want %q", test.file, test.text, got, want)
		}
	}
}

func TestAWorktreeHasOnlyItsOwnToolsAndAManagerIsNeverTheProjects(t *testing.T) {
	project := t.TempDir()
	tree := filepath.Join(project, "trees", "a")
	for _, file := range []string{".venv/pyvenv.cfg", "bin/direnv", "trees/a/.envrc", "trees/a/node_modules/.bin/x", "trees/a/web/node_modules/.bin/x"} {
		write(t, filepath.Join(project, file), "")
	}
	got := Find(Place{project, tree, filepath.Join(tree, "web"), []string{"PATH=" + filepath.Join(project, "bin")}})
	want := []string{filepath.Join(tree, "web/node_modules/.bin"), filepath.Join(tree, "node_modules/.bin")}
	if !slices.Equal(got.Own, want) || got.Virtualenv != "" || len(got.Managers) > 0 {
		t.Errorf("%+v", got)
	}
}
