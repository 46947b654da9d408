package review

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitreview"
)

// Change is all that a card has changed.
type Change struct {
	// Dir is the top of the working tree, where the files' paths start.
	Dir string
	// Base is the commit that the work started from. From is its tree for a card with a worktree.
	// For any other card, From also has the edits that were uncommitted when the card was claimed.
	Base, From string
	// To is a git tree of the files as they are, uncommitted and untracked ones too. It is empty if there is nothing to compare, and Note says why.
	To    string
	Files []api.WorkFile
	Note  string

	checkout gitreview.Checkout
	kept     record
	// isBookkeeping reports whether a path is left out because it only holds the board's cards.
	isBookkeeping func(path string) bool
}

// Outline gives what a card has changed, without the files' counts and hunks.
func (r *Reviews) Outline(ctx context.Context, project *workspace.Project, card string) (Change, error) {
	change, err := r.bounds(ctx, project, card)
	if err == nil && change.To != "" {
		change.Files, err = change.list(ctx, change.From, change.To)
	}
	return change, err
}

func (c Change) compare(ctx context.Context, from string) ([]api.WorkFile, error) {
	files, err := c.checkout.Compare(ctx, from, c.To)
	return c.withoutBookkeeping(files), err
}

func (c Change) list(ctx context.Context, from, to string) ([]api.WorkFile, error) {
	files, err := c.checkout.List(ctx, from, to)
	return c.withoutBookkeeping(files), err
}

func (c Change) withoutBookkeeping(files []api.WorkFile) []api.WorkFile {
	return slices.DeleteFunc(files, func(file api.WorkFile) bool { return c.isBookkeeping(file.Path) })
}

// bounds is Outline without the files.
func (r *Reviews) bounds(ctx context.Context, project *workspace.Project, name string) (Change, error) {
	change, err := r.start(ctx, project, name)
	if err != nil || change.From == "" || change.To != "" {
		return change, err
	}
	change.To, err = change.checkout.Snapshot(ctx)
	return change, err
}

// start finds where a card's change begins. It also sets To if the change has ended.
func (r *Reviews) start(ctx context.Context, project *workspace.Project, name string) (Change, error) {
	r.Settle()
	_, card, err := r.Boards.Card(project, name)
	if err != nil {
		return Change{}, err
	}
	change := Change{isBookkeeping: func(string) bool { return false }}
	change.kept, err = r.load(project, card.Key)
	if err != nil {
		return change, err
	}
	worktree := r.Worktrees.Index.Of(project, card.Key)
	if landing, landed := r.landed(project, card.Key); landed && worktree.Dir == "" {
		change.Note = fmt.Sprintf("This card has landed on %s, and its worktree is gone.", landing.Branch)
		return change, nil
	}
	change.checkout, err = r.checkout(ctx, project, card.Key)
	if api.IsCode(err, api.CodeRefused) && worktree.Dir == "" {
		change.Note = "Changes are shown only in a git repository. " + err.Error()
		return change, nil
	}
	if err != nil {
		return change, err
	}
	change.Dir = change.checkout.Top
	if worktree.Dir == "" {
		return startInProject(ctx, project, card, change)
	}
	change.kept.Span = nil
	change.Base, err = change.checkout.Fork(ctx, worktree.Base)
	if err != nil {
		return change, err
	}
	change.From, err = change.checkout.TreeOf(ctx, change.Base)
	return change, err
}

// startInProject is start for a card that is worked on in the project's own folder.
func startInProject(ctx context.Context, project *workspace.Project, card api.Card, change Change) (Change, error) {
	checkout, span := change.checkout, change.kept.Span
	change.isBookkeeping = bookkeeping(project.Root, checkout.Prefix, card)
	switch {
	case span == nil && card.Assignee == "":
		change.Note = "Nobody has claimed this card. Once an agent does, or you start one, its changes show here."
		return change, nil
	case span == nil:
		change.Base = checkout.Head(ctx)
		change.Note = "Runboard has no record of the files from when this card was claimed. This is all that is uncommitted in the project, whoever changed it."
	case span.End != nil && !checkout.Has(ctx, span.End.Tree):
		change.Note = "This card is done, and git has since cleaned up the record of its files."
		return change, nil
	default:
		change.Base = span.Start.Commit
		if span.End != nil {
			change.To = span.End.Tree
		}
		if checkout.Has(ctx, span.Start.Tree) {
			change.From = span.Start.Tree
			return change, nil
		}
		change.Note = "Git has cleaned up the record of the files from when this card was claimed. This compares with the commit of that time, so it includes what was uncommitted then."
	}
	from, err := checkout.TreeOf(ctx, change.Base)
	change.From = from
	return change, err
}

// bookkeeping tells the files that change with every claim, note and move. Rules, actions and settings are not among them.
func bookkeeping(root, prefix string, card api.Card) func(string) bool {
	patterns := append(board.NotCode(root), ".agent/board/*.md", ".agent/board/history/*", ".agent/board/history/*/*")
	return func(file string) bool {
		name, inProject := strings.CutPrefix(file, prefix)
		return inProject && (name == card.Path || slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, name)
			return matches && strings.Contains(pattern, "*")
		}))
	}
}

// maskLines masks known secrets, and keeps every line at its number.
func (r *Reviews) maskLines(text string) string {
	masked := r.Masker.String(text)
	if strings.Count(masked, "\n") == strings.Count(text, "\n") {
		return masked
	}
	// A secret of several lines was replaced as a whole. The masker knows each of its lines too.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = r.Masker.String(line)
	}
	return strings.Join(lines, "\n")
}
