package gitreview

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"runboard/backend/internal/gitrun"
)

// Snapshot records the files as they are now, and gives their tree.
func (c Checkout) Snapshot(ctx context.Context) (string, error) {
	scratch, err := os.MkdirTemp("", "runboard-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	ownIndex, err := c.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return "", err
	}
	index := filepath.Join(scratch, "index")
	if err := copyIndex(ownIndex, index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	// Without --sparse, git refuses a new file outside the patterns of a sparse checkout.
	if _, err := c.withIndex(index).run(ctx, "add", "--all", "--sparse", "--", c.scope()); err != nil {
		return "", err
	}
	return c.withIndex(index).line(ctx, "write-tree")
}

func (c Checkout) scope() string { return literal(cmp.Or(c.Prefix, ".")) }

// copyIndex keeps the file's time, by which git knows which entries it must not take on trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// Stamp gives a text that changes when a file or the commit does. Unlike Snapshot it writes nothing, so it can be asked often.
func (c Checkout) Stamp(ctx context.Context) (string, error) {
	status, err := c.run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", c.scope())
	sum := sha256.New()
	fmt.Fprintln(sum, c.Head(ctx), status)
	for _, entry := range gitrun.Fields(status) {
		path := entry[min(len(entry), len("XY ")):]
		if info, err := os.Lstat(filepath.Join(c.Top, path)); err == nil {
			fmt.Fprintln(sum, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:12]), err
}
