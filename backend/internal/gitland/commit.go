package gitland

import (
	"context"
	"strings"

	"runboard/backend/api"
)

// Shape says what commits a landing makes.
type Shape struct {
	// Tree is what lands: the merged tree, as the owner's hooks have left it.
	Tree string
	// Message is that of the commit that lands, and WorkMessage that of a commit of uncommitted files below a merge commit.
	Message, WorkMessage string
	Squash               bool
}

// Plan is a landing whose commits exist, although no branch has them yet.
type Plan struct {
	// Base is the commit that the branch must still be at, and Result the one that it moves to.
	Base   string `json:"base"`
	Result string `json:"result"`
	// Card is what becomes of the card's own worktree.
	Card Settlement `json:"card"`
}

// NeedsMergeCommit is false for work that is all uncommitted and sits right on its base, which lands as one plain commit.
// Any other gets a merge commit, so that each commit on the branch's first-parent line has passed the checks.
func (w Work) NeedsMergeCommit() bool { return w.Head != w.Base }

// CheckIdentity refuses to go on if git does not know whom to name in a commit.
func (r Repository) CheckIdentity(ctx context.Context) error {
	g := r.git(ctx, r.Root)
	for _, role := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, code := g.Exec(128, "var", role); code != 0 {
			g.Fail(Refuse(api.FaultOther, nil, "Git does not know your name and email address. Set them with `git config --global user.name` and `git config --global user.email`."))
		}
	}
	return g.Err()
}

// Commit makes a landing's commits, signed if the owner signs theirs.
func (r Repository) Commit(ctx context.Context, work Work, shape Shape) (Plan, error) {
	g := r.git(ctx, r.Root)
	plan := Plan{Base: work.Base, Card: Settlement{Dir: work.Tree.Dir, Head: work.Head}}
	if shape.Squash || !work.NeedsMergeCommit() {
		plan.Result = g.commit(shape.Tree, shape.Message, work.Base)
		plan.Card.Work = g.draftUnlessSame(work, shape.Tree, plan.Result)
	} else {
		plan.Card.Work = g.commitWork(work, shape.WorkMessage)
		plan.Result = g.commit(shape.Tree, shape.Message, work.Base, plan.Card.Work)
	}
	plan.Card.To = plan.Result
	// A squash leaves the card's commits behind. That is right for the card's own branch, but not for one that somebody else made.
	if shape.Squash && work.NeedsMergeCommit() && work.ref != heads+work.Tree.Branch {
		plan.Card.To = g.commit(shape.Tree, "Merge "+work.Tree.Base, work.Head, plan.Result)
	}
	return plan, g.Err()
}

// CommitForPullRequest adds to the card's own commits one with all that is uncommitted, if anything is.
func (r Repository) CommitForPullRequest(ctx context.Context, work Work, shape Shape) (Plan, error) {
	g := r.git(ctx, r.Root)
	result := work.Head
	if g.treeOf(work.Head) != shape.Tree {
		result = g.commit(shape.Tree, shape.Message, work.Head)
	}
	card := Settlement{Dir: work.Tree.Dir, Head: work.Head, Work: g.draftUnlessSame(work, shape.Tree, result), To: result}
	return Plan{Base: work.Base, Result: result, Card: card}, g.Err()
}

// BringIn plans to merge the base into the card's worktree, so that a failure or a conflict can be mended there by editing files.
func (r Repository) BringIn(ctx context.Context, work Work, message string) (Settlement, error) {
	g := r.git(ctx, r.Root)
	own := g.commitWork(work, message)
	return Settlement{Dir: work.Tree.Dir, Head: work.Head, Work: own, To: g.commit(work.Merged, "Merge "+work.Tree.Base, own, work.Base)}, g.Err()
}

// draftUnlessSame gives a commit with the worktree's files: result if that has just those.
func (g git) draftUnlessSame(work Work, tree, result string) string {
	if tree == work.Files {
		return result
	}
	return g.draft(work)
}

func (g git) commitWork(work Work, message string) string {
	if work.parents == nil {
		return work.Head
	}
	return g.commit(work.Files, message, work.parents...)
}

func (g git) commit(tree, message string, parents ...string) string {
	signing := "--no-gpg-sign"
	if signs, _ := g.Ask("config", "--type=bool", "commit.gpgSign"); signs == "true" {
		signing = "--gpg-sign"
	}
	return g.commitTree(signing, tree, message, parents)
}

func (g git) commitTree(signing, tree, message string, parents []string) string {
	args := []string{"commit-tree", signing}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return g.withInput(strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n").Run(append(args, tree)...)
}
