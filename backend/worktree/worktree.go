package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"runboard/backend/api"
	"runboard/backend/gitdir"
	"runboard/backend/internal/gitland"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/trust"
)

const (
	branchPrefix = "runboard-"
	maxSlug      = 48
)

// Base gives the branch that a new worktree would start from, or says why there can be none.
func (r Repository) Base(ctx context.Context) (string, error) { return r.ChosenBase(ctx, "") }

var (
	notInSlug = lazyregexp.New(`[^a-z0-9]+`)
	notInWord = lazyregexp.New(`[\p{Mn}'’]`)
)

// nameFor leaves the title out where the card's id was made from it.
func nameFor(card, title string) string {
	if id, words := slug(card), slug(title); strings.HasPrefix(id, words) || strings.HasPrefix(words, id+"-") {
		return id
	}
	return slug(card + " " + title)
}

// slug drops accents and apostrophes, as the board does when it makes an id from a title.
func slug(text string) string {
	text = notInWord.ReplaceAllString(norm.NFKD.String(text), "")
	text = strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
	return cmp.Or(strings.TrimRight(text[:min(len(text), maxSlug)], "-"), "card")
}

// Create makes a branch and a worktree for a card, in a folder below parent.
func (r Repository) Create(ctx context.Context, parent, card, title string) (api.Worktree, error) {
	return r.CreateFrom(ctx, parent, card, title, "")
}

// CreateFrom is Create from a chosen local branch. An empty base means the one that Base gives.
func (r Repository) CreateFrom(ctx context.Context, parent, card, title, base string) (api.Worktree, error) {
	tree, err := r.Name(ctx, parent, card, title, base)
	if err != nil {
		return tree, err
	}
	return tree, r.Make(ctx, tree)
}

// Name chooses a free folder and branch for a card's worktree, and makes neither.
func (r Repository) Name(ctx context.Context, parent, card, title, base string) (api.Worktree, error) {
	base, err := r.ChosenBase(ctx, base)
	if err != nil {
		return api.Worktree{}, err
	}
	parent = filepath.Join(parent, slug(filepath.Base(r.Root))+"-"+trust.Hash(r.Root)[:6])
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return api.Worktree{}, err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return api.Worktree{}, err
	}
	if inside, err := filepath.Rel(r.Root, parent); err == nil && filepath.IsLocal(inside) {
		return api.Worktree{}, api.Errorf(api.CodeRefused, "Worktrees are kept in %s, which is inside this project. Set RUNBOARD_HOME to a folder outside it.", parent)
	}
	g, stem := r.git(ctx), nameFor(card, title)
	name := stem
	for number := 2; ; number++ {
		_, taken := g.commitOf(heads + branchPrefix + name)
		if _, err := os.Lstat(filepath.Join(parent, name)); !taken && err != nil {
			break
		}
		name = fmt.Sprint(stem, "-", number)
	}
	return api.Worktree{Card: card, Dir: filepath.Join(parent, name), Branch: branchPrefix + name, Base: base}, g.Err()
}

// Make makes the worktree that Name gave.
func (r Repository) Make(ctx context.Context, tree api.Worktree) error {
	g := r.git(ctx)
	g.Run("worktree", "add", "--no-track", "-b", tree.Branch, tree.Dir, heads+tree.Base)
	return g.Err()
}

// Unmake clears away whatever a Make that was cut off has left. Nobody may have worked in that worktree.
// All the same, it leaves everything alone if the branch has a commit that its base has not.
func (r Repository) Unmake(ctx context.Context, tree api.Worktree) error {
	g := r.git(ctx)
	tip, exists := g.commitOf(heads + tree.Branch)
	if exists && !g.Contains(heads+tree.Base, tip) {
		return g.Err()
	}
	common := g.Run("rev-parse", "--path-format=absolute", "--git-common-dir")
	if g.Err() != nil {
		return g.Err()
	}
	// A git that was killed keeps the branch and the worktree locked.
	g.Fail(os.RemoveAll(filepath.Join(common, heads+tree.Branch+".lock")))
	g.Fail(os.RemoveAll(tree.Dir))
	g.Exec(128, "worktree", "remove", "--force", "--force", tree.Dir) // Git may not have heard of it yet.
	if exists {
		g.Run("update-ref", "-d", heads+tree.Branch, tip)
	}
	return g.Err()
}

// Check refuses a folder that is no longer a worktree of this repository, whose settings could be anyone's.
func (r Repository) Check(tree api.Worktree) error {
	if !gitdir.IsWorktreeOf(tree.Dir, r.Root) {
		return api.Errorf(api.CodeNotFound, "%s is gone, or is no longer a worktree of this project. Remove the card's worktree; its branch keeps what was committed.", tree.Dir)
	}
	return nil
}

// Remove deletes a worktree. If that would lose files, ignored ones too, it lists them instead,
// until discard is the Confirm that it gave. The branch stays unless it is merged.
func (r Repository) Remove(ctx context.Context, tree api.Worktree, discard string) (api.Removal, error) {
	g := r.git(ctx)
	if r.Check(tree) == nil {
		own := g.in(tree.Dir)
		files := own.status("--ignored", "--untracked-files=normal")
		// A commit that is on no branch would be lost with the worktree.
		if own.branch() == "" && own.Run("for-each-ref", "--count=1", "--contains", "HEAD", heads) == "" {
			files = append(files, "commits that are on no branch")
		}
		submodules, err := gitland.Repository(r).SubmodulesWithOnlyCopy(ctx, tree)
		g.Fail(err)
		for _, name := range submodules {
			files = append(files, "commits that exist only in the submodule "+name)
		}
		if confirm := trust.Hash(files...); len(files) > 0 && discard != confirm {
			return api.Removal{Files: files, Confirm: confirm}, g.Err()
		}
		g.Run("worktree", "remove", "--force", tree.Dir)
	} else if _, err := os.Lstat(tree.Dir); errors.Is(err, fs.ErrNotExist) {
		g.Exec(128, "worktree", "remove", "--force", tree.Dir) // Git may have forgotten it already.
	}
	if g.Err() != nil {
		return api.Removal{}, g.Err()
	}
	removal := api.Removal{Removed: true}
	if tip, exists := g.commitOf(heads + tree.Branch); exists {
		if g.Contains(heads+tree.Base, tip) {
			g.Run("branch", "-D", tree.Branch)
		}
		if _, still := g.commitOf(heads + tree.Branch); still || g.Err() != nil {
			removal.KeptBranch = tree.Branch
		}
	}
	return removal, nil
}

// status names the files that differ from HEAD.
func (g git) status(options ...string) (files []string) {
	for _, entry := range g.List(slices.Concat([]string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none"}, options)...) {
		files = append(files, entry[min(len(entry), len("XY ")):])
	}
	return files
}
