package story

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/app/host"
	"runboard/backend/datadir"
)

// layerOf counts upward: api, capabilities, core, doors, the programs.
func layerOf(path string) int {
	folders := strings.Split(path, "/")
	switch {
	case folders[0] == "app":
		return 4
	case folders[0] != "backend":
		return 1
	case slices.Contains([]string{"mcpserver", "httpd", "client", "bridge"}, folders[1]):
		return 3
	case folders[1] == "core":
		return 2
	case folders[1] == "api":
		return 0
	}
	return 1
}

func TestImportsRunFromDoorToCoreToCapabilityToAPI(t *testing.T) {
	t.Parallel()
	checked := 0
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", path), nil, parser.ImportsOnly)
		apptest.Must(t, err)
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if ours, ok := strings.CutPrefix(imported, "runboard/"); ok && layerOf(ours) > layerOf(path) {
				t.Errorf("%s imports %s, which is above it", path, ours)
			}
			if strings.Contains(imported, "wailsapp") && !strings.HasPrefix(path, "app/desktop/") {
				t.Errorf("%s imports Wails", path)
			}
			checked++
		}
		return nil
	}
	for _, root := range []string{"app", "backend"} {
		apptest.Must(t, fs.WalkDir(os.DirFS("../.."), root, visit))
	}
	if checked == 0 {
		t.Error("no import was found")
	}
}

func TestEveryOperationHasAHandler(t *testing.T) {
	app, err := host.Open(host.Options{Dir: datadir.Dir(t.TempDir())})
	apptest.Must(t, err)
	defer app.Close()
	types, err := os.ReadFile("../../frontend/src/api/types.gen.ts")
	apptest.Must(t, err)
	operations := regexp.MustCompile(`(?m)^  "(\S+)": \{ input`).FindAllSubmatch(types, -1)
	for _, operation := range operations {
		if !app.Router.Has(string(operation[1])) {
			t.Errorf("%s has no handler", operation[1])
		}
	}
	if len(operations) == 0 {
		t.Error("no operation was found")
	}
}
