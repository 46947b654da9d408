package fingerprint

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"runboard/backend/internal/ignore"
)

// listing is what lies in one repository or plain folder. Names are relative to the tree's root.
type listing struct {
	// names are the files, and the folders of the repositories inside it.
	names []string
	// submodules maps each submodule to the commit that the repository records for it.
	submodules map[string]string
}

// list asks git for the files under dir, and walks the folder where git has no answer.
func (t *Tree) list(ctx context.Context, dir string, into *survey) listing {
	var found listing
	top, inRepository := repositoryOf(t.abs(dir))
	// Below the root, a folder with no .git of its own is a submodule that git would not look into.
	if inRepository && (dir == "" || top == t.abs(dir)) {
		var err error
		found, err = listWithGit(ctx, top, t.abs(dir), dir)
		if err != nil {
			into.gaps = append(into.gaps, fmt.Sprintf("Tracked files that are also ignored or lie in folders such as node_modules, because git failed in %s: %v", t.abs(dir), err))
		}
		into.gitDirs = append(into.gitDirs, gitDirOf(top))
		into.partOfRepository = into.partOfRepository || top != t.abs(dir) && len(found.names) > 0
	}
	if len(found.names) == 0 {
		// There is no repository, git failed, or an outer repository ignores this folder.
		t.walk(dir, ignore.Generated, into.excluded, func(name string, isDir bool, _ *ignore.Rules) bool {
			if name != dir && (!isDir || isRepository(t.abs(name))) {
				found.names = append(found.names, name)
				return false
			}
			return ctx.Err() == nil
		})
	}
	found.names = slices.DeleteFunc(found.names, func(name string) bool { return within(into.excluded, name) })
	return found
}

// walk visits dir and what is not ignored below it. It enters a folder if visit answers true.
func (t *Tree) walk(dir string, rules *ignore.Rules, excluded []string, visit func(name string, isDir bool, rules *ignore.Rules) bool) {
	rules = rules.With(dir, readSmall(t.abs(path.Join(dir, ".git/info/exclude")))).With(dir, readSmall(t.abs(path.Join(dir, ".gitignore"))))
	if !visit(dir, true, rules) {
		return
	}
	// A folder that cannot be read holds nothing that a check could read.
	entries, _ := os.ReadDir(t.abs(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git" || within(excluded, name) || rules.Match(name, entry.IsDir()):
		case entry.IsDir():
			t.walk(name, rules, excluded, visit)
		default:
			visit(name, false, rules)
		}
	}
}

// within reports whether name is left out by one of the entries that New describes.
func within(excluded []string, name string) bool {
	return slices.ContainsFunc(excluded, func(entry string) bool {
		folder, onlyMarkdown := strings.CutSuffix(entry, "/*.md")
		rest, ok := strings.CutPrefix(name, folder)
		if !ok || rest != "" && rest[0] != '/' {
			return false
		}
		return !onlyMarkdown || strings.EqualFold(path.Ext(rest), ".md") || strings.Contains(rest, "/.")
	})
}

// readSmall gives the start of a regular file, or nothing.
func readSmall(name string) string {
	var text strings.Builder
	if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
		_ = copyFile(&text, name, min(info.Size(), 1<<20))
	}
	return text.String()
}
