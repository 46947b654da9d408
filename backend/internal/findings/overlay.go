package findings

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/findings/suite"
)

// TestFile is one edit that brings a change's tests to the files from before it.
type TestFile struct {
	Path string
	// mode is empty for a file that goes. Any other has an object, or else a text.
	mode, object, text string
}

// testFilesOf also takes away a test file that was deleted or moved, which could otherwise clash with its successor.
func testFilesOf(file api.WorkFile, source suite.File) (files []TestFile) {
	if file.OldPath != "" && suite.IsTestFile(file.OldPath) {
		files = append(files, TestFile{Path: file.OldPath})
	}
	if suite.IsTestFile(file.Path) {
		return append(files, TestFile{Path: file.Path, mode: file.Mode, object: file.Object})
	}
	if text, changed := suite.Transplant(source); changed && file.Status == "modified" {
		files = append(files, TestFile{Path: file.Path, mode: file.OldMode, text: text})
	}
	return files
}

// IsRemoval reports whether the file is taken away.
func (f TestFile) IsRemoval() bool { return f.mode == "" }

// WithTests gives a git tree of the files from before a change, with its test files.
func WithTests(ctx context.Context, change Change, files []TestFile) (string, error) {
	dir, err := os.MkdirTemp("", "runboard-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	o := change.objects(ctx)
	o.git.Index = filepath.Join(dir, "index")

	var entries strings.Builder
	for _, file := range files {
		switch {
		case file.IsRemoval():
			file.mode, file.object = "0", strings.Repeat("0", len(change.From))
		case file.object == "":
			file.object = strings.TrimSpace(o.run(file.text, "hash-object", "-w", "--no-filters", "--stdin"))
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", file.mode, file.object, file.Path)
	}
	o.run("", "read-tree", change.From)
	o.run(entries.String(), "update-index", "-z", "--index-info")
	return strings.TrimSpace(o.run("", "write-tree")), o.err
}
