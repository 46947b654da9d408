package gitreview

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
)

// Reverted is what Undo needs to take a revert back.
type Reverted struct {
	// Before and After are the trees on either side of the revert.
	Before string   `json:"before"`
	After  string   `json:"after"`
	Paths  []string `json:"paths"`
}

// Revert takes back on disk what happened to a file between two trees: all of it, or the hunk with that number, counted from 1.
// It is refused as a conflict if the file is no longer as it is in to.
func (c Checkout) Revert(ctx context.Context, from, to, path string, hunk int) (Reverted, error) {
	files, err := c.Compare(ctx, from, to)
	if err != nil {
		return Reverted{}, err
	}
	at := slices.IndexFunc(files, func(file api.WorkFile) bool { return file.Path == path })
	if at < 0 {
		return Reverted{}, api.Errorf(api.CodeNotFound, "%.200q is not among these changes.", path)
	}
	file, hunks := files[at], parseHunks(files[at].Hunks)
	switch {
	case file.Mode == submoduleMode || file.OldMode == submoduleMode:
		return Reverted{}, api.Errorf(api.CodeRefused, "%s is a submodule. Move it back with git.", path)
	case hunk < 0 || hunk > len(hunks):
		return Reverted{}, api.Errorf(api.CodeNotFound, "%s has no hunk %d.", path, hunk)
	}
	done := Reverted{Paths: pathsOf(file)}
	done.Before, err = c.snapshotIfSame(ctx, to, done.Paths, "since it was shown, so nothing was reverted. Look at it again")
	if err != nil {
		return Reverted{}, err
	}
	// The one hunk of a file that was added, deleted or made a link is the whole file.
	if hunk == 0 || !isPlain(file.Mode) || !isPlain(file.OldMode) {
		err = c.change(ctx, to, from, done.Paths)
	} else {
		err = c.revertHunk(ctx, path, hunks[hunk-1])
	}
	if err != nil {
		return Reverted{}, err
	}
	done.After, err = c.Snapshot(ctx)
	return done, err
}

// Undo takes a revert back, unless its file has changed since.
func (c Checkout) Undo(ctx context.Context, done Reverted) error {
	if _, err := c.snapshotIfSame(ctx, done.After, done.Paths, "since the revert, so it was left as it is"); err != nil {
		return err
	}
	return c.change(ctx, done.After, done.Before, done.Paths)
}

func isPlain(mode string) bool { return strings.HasPrefix(mode, "100") }

// snapshotIfSame gives the files as they are now, provided that the paths are still as they are in tree.
func (c Checkout) snapshotIfSame(ctx context.Context, tree string, paths []string, consequence string) (string, error) {
	now, err := c.Snapshot(ctx)
	if err != nil {
		return "", err
	}
	since, err := c.List(ctx, tree, now)
	changed := Touched(since...)
	for _, path := range paths {
		if changed[path] {
			return "", api.Errorf(api.CodeConflict, "%s has changed %s.", path, consequence)
		}
	}
	return now, err
}

// change turns the paths on disk from what one tree has into what another has.
func (c Checkout) change(ctx context.Context, from, to string, paths []string) error {
	args := []string{"diff-tree", "-r", "--no-renames", "--binary", "--patch", from, to, "--"}
	for _, path := range paths {
		args = append(args, literal(path))
	}
	c.runner.MaxOutput = 0
	patch, err := c.run(ctx, args...)
	if err != nil {
		return err
	}
	return c.apply(ctx, patch)
}

func (c Checkout) revertHunk(ctx context.Context, path string, hunk Hunk) error {
	// Git looks for a hunk's lines near the place where its result starts. With the file's other hunks
	// left out, that must be where the lines are now, or git could pick a likeness of them elsewhere.
	if hunk.OldCount > 0 && hunk.Count > 0 {
		hunk.OldStart = hunk.Start
	}
	before, after := quoted("a/"+path), quoted("b/"+path)
	return c.apply(ctx, fmt.Sprintf("diff --git %s %s\n--- %[1]s\n+++ %[2]s\n%s", before, after, hunk), "--reverse")
}

// apply leaves the writing to git, which converts line ends, applies all of a patch or none,
// overwrites no file that the patch does not expect, and never writes through a link.
func (c Checkout) apply(ctx context.Context, patch string, options ...string) error {
	_, err := c.withInput(patch).run(ctx, append([]string{"apply", "--whitespace=nowarn"}, options...)...)
	return err
}

// quoted spells a path for a patch's header, whatever bytes it has.
func quoted(path string) string {
	var text strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&text, `\%03o`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return `"` + text.String() + `"`
}
