package gitland

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"runboard/backend/api"
)

// ErrMoved means that a branch is no longer where a landing expected it. Nothing was changed.
var ErrMoved = errors.New("the branch has moved")

// move takes a ref from one commit to another.
type move struct {
	// Ref is a branch's full name, or HEAD for a checkout that is to be left on no branch.
	Ref  string `json:"ref"`
	From string `json:"from"`
	To   string `json:"to"`
}

func (g git) hasMade(m move) bool {
	tip := g.commitOf(m.Ref)
	return tip == m.To || tip != m.From && tip != "" && g.Contains(tip, m.To)
}

func (g git) updateRef(m move) {
	attempt := g.apart()
	attempt.Run("update-ref", "--no-deref", "--create-reflog", "-m", "Runboard: land", m.Ref, m.To, m.From)
	if attempt.Failed() && g.commitOf(m.Ref) != m.From && !g.hasMade(m) {
		g.Fail(ErrMoved)
	}
	g.Fail(attempt.Err())
}

// Advance moves a branch to a plan's result, together with the checkout that is on it, if there is one.
// An error other than a failure to run git means that neither has changed. A second call finishes what a crash cut off.
func (r Repository) Advance(ctx context.Context, branch string, plan Plan) error {
	// It takes a moment, and is better finished than taken back.
	g := r.git(context.WithoutCancel(ctx), r.Root)
	m := move{Ref: heads + branch, From: plan.Base, To: plan.Result}
	if checkout := g.checkoutOf(branch); checkout != "" {
		g.in(checkout).advance(m, plan.Card.Dir)
	} else if !g.hasMade(m) {
		g.updateRef(m)
	}
	return g.Err()
}

// HasLanded reports whether a branch has a plan's result.
func (r Repository) HasLanded(ctx context.Context, branch string, plan Plan) (bool, error) {
	g := r.git(ctx, r.Root)
	return g.hasMade(move{Ref: heads + branch, From: plan.Base, To: plan.Result}), g.Err()
}

// Tip gives the commit that a branch is at.
func (r Repository) Tip(ctx context.Context, branch string) (string, error) {
	g := r.git(ctx, r.Root)
	return g.commitOf(heads + branch), g.Err()
}

// CheckCheckedOut refuses a branch that no checkout is on.
func (r Repository) CheckCheckedOut(ctx context.Context, branch string) error {
	g := r.git(ctx, r.Root)
	if g.checkoutOf(branch) == "" {
		on, attached := strings.CutPrefix(g.headRef(), heads)
		if !attached {
			on = "no branch"
		}
		g.Fail(Refuse(api.FaultOther, nil, "The project is on %s, and this card merges into %s. Switch to that first.", on, branch))
	}
	return g.Err()
}

// checkoutOf gives the folder that has a branch checked out, if one has. It refuses a branch that is being rebased.
func (g git) checkoutOf(branch string) (checkout string) {
	var dir string
	for _, field := range g.List("worktree", "list", "--porcelain", "-z") {
		if path, starts := strings.CutPrefix(field, "worktree "); starts {
			dir = filepath.FromSlash(path)
		}
		if field == "branch "+heads+branch && exists(dir, ".git") {
			checkout = dir
		}
	}
	if checkout != "" || g.Failed() {
		return checkout
	}
	common := g.Run("rev-parse", "--path-format=absolute", "--git-common-dir")
	dataDirs := []string{common}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, folder := range linked {
		dataDirs = append(dataDirs, filepath.Join(common, "worktrees", folder.Name()))
	}
	for _, dataDir := range dataDirs {
		for _, folder := range []string{"rebase-merge", "rebase-apply"} {
			if name, _ := os.ReadFile(filepath.Join(dataDir, folder, "head-name")); strings.TrimSpace(string(name)) == heads+branch {
				g.Fail(Refuse(api.FaultOther, nil, "%s is in the middle of a rebase. Finish or abort that first.", branch))
			}
		}
	}
	return ""
}

// Settlement takes a card's worktree to a commit that has its work.
type Settlement struct {
	Dir string `json:"dir"`
	// Head is where the worktree was when it was read, and Work is a commit with its files as they were then.
	Head string `json:"head"`
	Work string `json:"work"`
	To   string `json:"to"`
}

// Settle carries a settlement out. It keeps whatever was written in the worktree since it was read, and
// gives ErrMoved if the worktree has been committed to. A second call finishes what a crash cut off.
func (r Repository) Settle(ctx context.Context, s Settlement) error {
	g := r.git(context.WithoutCancel(ctx), s.Dir)
	if s.Head != s.Work && g.commitOf("HEAD") == s.Head {
		g.Run("reset", "--quiet", "--no-refresh", s.Work, "--")
	}
	if s.Work != s.To {
		g.advance(move{Ref: g.headRef(), From: s.Work, To: s.To}, r.Root)
	} else if !g.hasMade(move{Ref: "HEAD", From: s.Head, To: s.To}) {
		g.Fail(ErrMoved)
	}
	return g.Err()
}

// advance moves the ref that the checkout is on. Submodules follow, with commits from the checkout at source.
func (g git) advance(m move, source string) {
	dataDir := g.dataDir()
	if g.Failed() {
		return
	}
	root, err := os.OpenRoot(g.Git.Dir)
	if err != nil {
		g.Fail(err)
		return
	}
	defer root.Close()
	c := checkout{git: g, root: root, dataDir: dataDir}
	g.Fail(c.conclude())
	changes := g.changes(m.From, m.To)
	if !g.hasMade(m) && !g.Failed() {
		c.swap(m, changes)
		g.Fail(c.conclude())
	}
	if !g.Failed() {
		g.followSubmodules(changes, source)
	}
}
