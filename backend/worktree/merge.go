package worktree

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
)

// Proposal is what to merge.
type Proposal struct {
	// Files is the Snapshot that was checked. Whatever of it is uncommitted gets a commit with Message.
	Files, Message string
	// Board names the folders of the main checkout whose uncommitted changes are no obstacle, unless the merge touches them.
	Board []string
}

// Merge brings a worktree's work into its base, which the main checkout must be on.
func (r Repository) Merge(ctx context.Context, tree api.Worktree, proposal Proposal) (api.Merge, error) {
	// Git must not be cut off while it rewrites the main checkout.
	main := r.git(context.WithoutCancel(ctx))
	own := main.in(tree.Dir)
	main.fail(r.Check(tree))
	refuse := func(files []string, format string, args ...any) (api.Merge, error) {
		return api.Merge{Reason: fmt.Sprintf(format, args...) + " Nothing was changed.", Files: files}, *main.err
	}
	base := main.baseOf(tree)
	switch on := main.branch(); {
	case on != tree.Base:
		return refuse(nil, "The project is on %s, and this card merges into %s. Switch to that first.", cmp.Or(on, "no branch"), tree.Base)
	case main.unfinished():
		return refuse(nil, "The main checkout is in the middle of a merge or the like. Finish or abort that first.")
	case own.unfinished():
		return refuse(nil, "The worktree is in the middle of a merge or the like. Finish or abort that first.")
	}

	head := own.line("rev-parse", "HEAD")
	work := head
	if own.line("rev-parse", head+"^{tree}") != proposal.Files {
		work = own.commit(proposal.Files, proposal.Message, head)
	}
	if main.contains(base, work) {
		return refuse(nil, "There is nothing to merge: %s has all of this.", tree.Base)
	}
	result := work
	if !main.contains(work, base) {
		output, clean := main.ask("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, work)
		merged := fields(output)
		if len(merged) == 0 {
			return api.Merge{}, fmt.Errorf("The merge could not be worked out; it takes git 2.38 or newer. %w", *main.err)
		}
		if !clean {
			conflict, err := refuse(merged[1:], "This card and %[1]s changed the same parts of these files. Merge %[1]s into the worktree, resolve them there, and run the checks again.", tree.Base)
			conflict.Conflict = true
			return conflict, err
		}
		result = main.commit(merged[0], "Merge "+proposal.Message, base, work)
	}
	if files := main.inTheWay(base, result, proposal.Board); len(files) > 0 {
		return refuse(files, "The main checkout has uncommitted changes in these files. Commit, stash or move them first.")
	}
	main.line("merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", result)
	if *main.err != nil {
		return api.Merge{}, *main.err
	}
	if work != head {
		own.line("reset", "--quiet", work)
	}
	if *main.err != nil {
		return api.Merge{Merged: true, Reason: "The worktree still shows its work as uncommitted: " + (*main.err).Error()}, nil
	}
	return api.Merge{Merged: true}, nil
}

func (g git) unfinished() bool {
	return g.line("ls-files", "--unmerged") != "" || slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"}, func(name string) bool {
		_, exists := g.commitOf(name)
		return exists
	})
}

// commit makes one that is on no branch yet.
func (g git) commit(files, message string, parents ...string) string {
	args := []string{"commit-tree", "-m", strings.ReplaceAll(message, "\x00", "")}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	if signs, _ := g.ask("config", "--type=bool", "commit.gpgSign"); signs == "true" {
		args = append(args, "-S")
	}
	return g.line(append(args, files)...)
}

// inTheWay names the tracked files with uncommitted changes, and the untracked ones that the merge would write.
func (g git) inTheWay(from, to string, board []string) (files []string) {
	written := map[string]bool{}
	for _, name := range g.list("diff-tree", "-r", "--no-renames", "--name-only", "-z", from, to) {
		written[name] = true
	}
	for _, name := range g.status("--untracked-files=no") {
		onBoard := slices.ContainsFunc(board, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
		if written[name] || !onBoard {
			files = append(files, name)
		}
	}
	for _, name := range g.list("ls-files", "--others", "--exclude-standard", "-z") {
		if written[name] {
			files = append(files, name)
		}
	}
	return files
}
