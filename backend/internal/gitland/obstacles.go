package gitland

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// inTheWay names what the owner would lose to a move: edited or staged files that it changes, and
// untracked or ignored ones where it adds something. It looks only at the paths that change.
func (c checkout) inTheWay(m move, changes []change) (blocking []string) {
	changed, leaving := map[string]bool{}, map[string]bool{}
	var present strings.Builder
	for _, change := range changes {
		changed[change.path] = true
		if change.before.isFile() && !change.after.isFile() {
			// The name is folded, since on some disks a file that is renamed in case alone is found under its new name.
			leaving[strings.ToLower(change.path)] = true
		}
		if change.before.isFile() && exists(c.Git.Dir, change.path) {
			fmt.Fprintf(&present, "%s %s\t%s\x00", change.before.mode, change.before.id, change.path)
		}
	}
	for _, staged := range c.List("diff-index", "--cached", "--name-only", "--no-renames", "-z", m.From, "--") {
		if changed[staged] {
			blocking = append(blocking, staged)
		}
	}
	if present.Len() > 0 && !c.Failed() {
		// A fresh index makes git compare the contents, even of files that the owner told it to assume unchanged.
		c.Fail(os.RemoveAll(c.nextIndex()))
		fresh := c.withIndex(c.nextIndex())
		fresh.withInput(present.String()).Run("update-index", "-z", "--index-info")
		blocking = append(blocking, fresh.List("ls-files", "--modified", "-z")...)
	}
	for _, change := range changes {
		if change.path == aside || strings.HasPrefix(change.path, aside+"/") {
			blocking = append(blocking, change.path)
		}
		if change.after.isFile() && !change.before.isFile() {
			blocking = append(blocking, slices.DeleteFunc(c.occupants(change.path), func(name string) bool { return leaving[strings.ToLower(name)] })...)
		}
	}
	slices.Sort(blocking)
	return slices.Compact(blocking)
}

// occupants are the files that lie at a path, below it, or where one of its folders must be.
func (c checkout) occupants(name string) (files []string) {
	for at := name; at != "."; at = path.Dir(at) {
		if c.stampOf(at) != nil {
			files = []string{at}
		}
	}
	if files != nil {
		return files
	}
	_ = fs.WalkDir(c.root.FS(), name, func(below string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, below)
		}
		return nil
	})
	return files
}
