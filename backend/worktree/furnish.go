package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
	"runboard/backend/textfile"
)

const (
	// fetchPatience bounds the download of one submodule.
	fetchPatience = 5 * time.Minute
	// deepestSubmodule ends the descent into a submodule that holds itself.
	deepestSubmodule = 8
)

// Furnish gives dir, a checkout of a card's work, what git leaves out of a new one: its submodules, and the
// ignored files that .worktreeinclude names. It can be repeated. It overwrites no file in the card's own worktree, and leaves the submodules
// at the paths in keep alone. What fails does not stop the rest, and the error names each failure.
func (r Repository) Furnish(ctx context.Context, tree api.Worktree, dir string, keep []string) error {
	g := r.git(ctx)
	owners := r.ownersCheckouts(g, tree.Base)
	if g.Err() != nil {
		return g.Err()
	}
	// The card's own tree may hold the only copy of a submodule's commit.
	modules := submodules{r: r, dir: dir, sources: append(slices.Clone(owners), tree.Dir), vouched: heads + tree.Base, keep: keep}
	return errors.Join(modules.fill(ctx), r.copyIncluded(ctx, owners, dir, dir != tree.Dir))
}

// submodules fills those of one checkout. They are cloned from the copies on this machine, which is
// quick, needs no sign-in, and finds commits that the owner has not pushed.
type submodules struct {
	r   Repository
	dir string
	// sources are other checkouts of the same repository.
	sources []string
	// vouched is a commit of the owner's. Only a submodule that it names in the same way is
	// downloaded, since an agent could write any address into .gitmodules. Empty allows no download.
	vouched string
	keep    []string
	depth   int
}

func (s submodules) fill(ctx context.Context) error {
	if !exists(filepath.Join(s.dir, ".gitmodules")) || s.depth > deepestSubmodule {
		return nil
	}
	g := s.r.git(ctx).in(s.dir)
	var failures []error
	for _, entry := range g.List("ls-files", "--stage", "-z") {
		details, path, _ := strings.Cut(entry, "\t")
		link, isSubmodule := strings.CutPrefix(details, "160000 ")
		// A sparse checkout has no folder for a submodule that it leaves out.
		if !isSubmodule || slices.Contains(s.keep, path) || !isOwnFolder(s.dir, path) {
			continue
		}
		commit, _, _ := strings.Cut(link, " ")
		if err := s.fillOne(ctx, path, commit); err != nil {
			failures = append(failures, fmt.Errorf("The submodule %s is not ready: %w", path, err))
		}
	}
	return errors.Join(append(failures, g.Err())...)
}

func (s submodules) fillOne(ctx context.Context, path, commit string) error {
	inner := submodules{r: s.r, dir: filepath.Join(s.dir, path), depth: s.depth + 1}
	for _, source := range s.sources {
		if source != s.dir && isOwnFolder(source, path) && exists(filepath.Join(source, path, ".git")) {
			inner.sources = append(inner.sources, filepath.Join(source, path))
		}
	}
	g := s.r.git(ctx).in(s.dir)
	if s.isVouchedFor(g, path, commit) {
		inner.vouched = commit
	}
	holder := slices.IndexFunc(inner.sources, func(source string) bool { return s.holds(ctx, source, commit) })
	module := g.in(inner.dir)
	cloned := exists(filepath.Join(inner.dir, ".git"))
	switch {
	case cloned && s.holds(ctx, inner.dir, commit):
		module.Run("checkout", "--quiet", "--detach", commit)
	case holder >= 0 && cloned:
		module.Run("fetch", "--quiet", "--no-recurse-submodules", inner.sources[holder], commit)
		module.Run("checkout", "--quiet", "--detach", commit)
	case holder >= 0:
		g.Run("clone", "--quiet", "--no-checkout", "--origin", "origin", "--", inner.sources[holder], inner.dir)
		// A shallow source gives only its branches, and the commit may be on none.
		module.Run("fetch", "--quiet", "--no-recurse-submodules", "--update-shallow", inner.sources[holder], commit)
		module.Run("checkout", "--quiet", "--detach", commit)
		if address, found := g.in(inner.sources[holder]).Ask("config", "remote.origin.url"); found {
			module.Run("config", "remote.origin.url", address)
		}
		g.Run("submodule", "--quiet", "absorbgitdirs", "--", ":(literal)"+path)
		g.Run("submodule", "--quiet", "init", "--", ":(literal)"+path)
	case !isWanted(g, path):
		return g.Err()
	case inner.vouched == "":
		g.Fail(errors.New("no checkout on this machine has its commit, and Runboard downloads only what the base branch names."))
	default:
		limited, cancel := context.WithTimeout(ctx, fetchPatience)
		defer cancel()
		g.Ctx, g.Git.Env = limited, append(slices.Clone(g.Git.Env), "GIT_TERMINAL_PROMPT=0")
		g.Run("submodule", "--quiet", "update", "--init", "--checkout", "--", ":(literal)"+path)
	}
	if g.Err() != nil {
		return g.Err()
	}
	return inner.fill(ctx)
}

// holds is false for a repository that cannot be read, too.
func (s submodules) holds(ctx context.Context, repository, commit string) bool {
	_, found := s.r.git(ctx).in(repository).commitOf(commit)
	return found
}

func (s submodules) isVouchedFor(g git, path, commit string) bool {
	if s.vouched == "" {
		return false
	}
	theirCommit, _ := g.Ask("rev-parse", "--quiet", "--verify", s.vouched+":"+path)
	theirAddresses, _ := g.Ask("rev-parse", "--quiet", "--verify", s.vouched+":.gitmodules")
	return theirCommit == commit && theirAddresses == g.Run("hash-object", ".gitmodules")
}

// isWanted reports a submodule that .gitmodules lists, and does not mark with "update = none".
func isWanted(g git, path string) bool {
	listing, _ := g.Ask("config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range gitrun.Fields(listing) {
		if section, found := strings.CutSuffix(setting, ".path\n"+path); found {
			update, _ := g.Ask("config", "--file", ".gitmodules", section+".update")
			return update != "none"
		}
	}
	return false
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isOwnFolder reports a folder of root's that is not a link, and that no link leads out of root to.
func isOwnFolder(root, path string) bool {
	info, err := os.Lstat(filepath.Join(root, path))
	return err == nil && info.IsDir() && textfile.Inside(root, filepath.Join(root, path))
}
