package gitreview

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
)

// Uncommitted gives those of a tree's differences from the checked-out commit that touch one of the paths.
func (c Checkout) Uncommitted(ctx context.Context, tree string, paths map[string]bool) ([]api.WorkFile, error) {
	if err := checkIDs(tree); err != nil {
		return nil, err
	}
	head, err := c.TreeOf(ctx, c.Head(ctx))
	if err != nil {
		return nil, err
	}
	output, err := c.run(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", head, tree)
	files, _ := parseRaw(output)
	return slices.DeleteFunc(files, func(file api.WorkFile) bool { return paths != nil && !paths[file.Path] }), err
}

// Commit commits the paths, or all if they are nil, exactly as a tree has them. Whatever else is staged stays staged.
// It is refused as a conflict if one of them has changed on disk since.
func (c Checkout) Commit(ctx context.Context, tree string, paths map[string]bool, message string) (string, error) {
	files, err := c.Uncommitted(ctx, tree, paths)
	if err != nil {
		return "", err
	}
	if len(files) == 0 {
		return "", api.Errorf(api.CodeConflict, "All of this is committed already.")
	}
	if err := c.refuseUnfinished(ctx); err != nil {
		return "", err
	}
	if _, err := c.snapshotIfSame(ctx, tree, pathsOf(files...), "since it was shown, so nothing was committed. Look at it again"); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "runboard-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	head, err := c.TreeOf(ctx, c.Head(ctx))
	if err != nil {
		return "", err
	}
	apart := c.withIndex(filepath.Join(scratch, "index"))
	if _, err := apart.run(ctx, "read-tree", head); err != nil {
		return "", err
	}
	if err := apart.stage(ctx, files); err != nil {
		return "", err
	}
	// The real index goes first. If another git has it locked, nothing is committed; after the commit, it would show the work as undone.
	if err := c.stage(ctx, files); err != nil {
		return "", err
	}
	if _, err := apart.withInput(message).run(ctx, "commit", "--quiet", "--cleanup=whitespace", "--file=-"); err != nil {
		return "", err
	}
	return c.Head(ctx), nil
}

// stage puts the later side of each file into the index.
func (c Checkout) stage(ctx context.Context, files []api.WorkFile) error {
	var removals, additions strings.Builder
	for _, file := range files {
		if file.Object == "" {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", file.OldObject, file.Path)
		} else {
			fmt.Fprintf(&additions, "%s %s\t%s\x00", file.Mode, file.Object, file.Path)
		}
	}
	_, err := c.withInput(removals.String()+additions.String()).run(ctx, "update-index", "-z", "--index-info")
	return err
}

// refuseUnfinished keeps a commit of some files from concluding something that git has begun.
func (c Checkout) refuseUnfinished(ctx context.Context) error {
	dataDir, err := c.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	marks := map[string]string{"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert", "rebase-merge": "rebase", "rebase-apply": "rebase"}
	for mark, work := range marks {
		if _, err := os.Stat(filepath.Join(dataDir, mark)); err == nil {
			return api.Errorf(api.CodeConflict, "A %s is under way in %s. Finish it there first.", work, c.Top)
		}
	}
	return nil
}
