package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"runboard/backend/api"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func written(t *testing.T, content string) (string, *File) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	file, err := Read(path, 1024)
	must(t, err)
	return path, file
}

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("file holds %q, want %q", got, want)
	}
}

func TestSaveKeepsEncoding(t *testing.T) {
	for _, c := range []struct{ raw, text, newline, added string }{
		{"", "", "\n", "x"},
		{"é\n", "é\n", "\n", "x"},
		{"\xef\xbb\xbfa\r\n", "a\r\n", "\r\n", "x"},
		{"caf\xe9\n", "caf\xe9\n", "\n", "x"},
		{"\xef\xbb\xbf\xff", "\xff", "\n", "x"},
		{"\xff\xfe\xe9\x00\r\x00\n\x00", "é\r\n", "\r\n", "x\x00"},
		{"\xfe\xff\x00\xe9", "é", "\n", "\x00x"},
	} {
		path, file := written(t, c.raw)
		if file.Text != c.text || file.Newline() != c.newline {
			t.Errorf("%q read as %q with %q", c.raw, file.Text, file.Newline())
		}
		must(t, file.Save(file.Text+"x"))
		must(t, file.Save(file.Text+"x"))
		expectContent(t, path, c.raw+c.added+c.added)
	}
}

func TestReadRefuses(t *testing.T) {
	path, _ := written(t, "12345")
	if _, err := Read(path, 5); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := Read(path, 4); !api.IsCode(err, api.CodeLimit) || !strings.Contains(err.Error(), "4 bytes") {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := Read(path+"x", 4); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing: %v", err)
	}
	if _, err := Read(filepath.Dir(path), 4); !api.IsCode(err, api.CodeInvalid) {
		t.Errorf("folder: %v", err)
	}
}

func TestSaveLosesNoOutsideEdit(t *testing.T) {
	for _, outside := range []string{"new", "much longer", ""} {
		path, file := written(t, "old")
		must(t, os.WriteFile(path, []byte(outside), 0o600))
		for _, stale := range []*File{file, New(path)} {
			if err := stale.Save("mine"); !api.IsCode(err, api.CodeConflict) {
				t.Errorf("over %q: %v", outside, err)
			}
		}
		expectContent(t, path, outside)
		must(t, os.Remove(path))
		if err := file.Save("mine"); !api.IsCode(err, api.CodeConflict) {
			t.Errorf("after deletion: %v", err)
		}
		if left, _ := os.ReadDir(filepath.Dir(path)); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestOneOfManyCreatorsWins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "card.md")
	var wins atomic.Int32
	var creators sync.WaitGroup
	for range 8 {
		creators.Go(func() {
			if New(path).Save("x") == nil {
				wins.Add(1)
			}
		})
	}
	creators.Wait()
	if wins.Load() != 1 {
		t.Errorf("%d saves won", wins.Load())
	}
}
