package worktrees

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitland"
	"runboard/backend/trust"
)

// Stage is a worktree of Runboard's own, in which checks run on files that nobody works in. It stays
// between uses, so that its dependencies and build caches are warm. Its callers must take turns.
type Stage struct {
	// Dir is set by Load.
	Dir string

	worktrees *Worktrees
	project   *workspace.Project
	name      string
	// card is the worktree of the card that it is used for, which may have the only copy of a submodule's commit.
	card api.Worktree
	// dependencies identifies the packages that the loaded files need.
	dependencies string
}

// LandingStage gives the stage in which a branch's merged trees are checked.
func (w *Worktrees) LandingStage(project *workspace.Project, branch string, card api.Worktree) *Stage {
	return &Stage{worktrees: w, project: project, name: "landing-" + trust.Hash(project.Root, branch)[:10], card: card}
}

// BaseStage gives the project's one stage in which cards' tests are tried on their bases.
func (w *Worktrees) BaseStage(project *workspace.Project, card string) *Stage {
	tree := w.Index.Of(project, card)
	tree.Dir = cmp.Or(tree.Dir, project.Root)
	return &Stage{worktrees: w, project: project, name: "base-" + trust.Hash(project.Root)[:10], card: tree}
}

// Load puts the stage at a commit, with the files of a git tree and those that the owner has it include.
func (s *Stage) Load(ctx context.Context, head, files string) error {
	load := func(anew bool) error {
		err := s.open(ctx, head, anew)
		if err == nil {
			s.dependencies, err = s.worktrees.Git(s.project).LoadStage(ctx, s.Dir, head, files, s.card.Dir)
		}
		return err
	}
	err := load(false)
	if _, refused := errors.AsType[*gitland.Refusal](err); err != nil && !refused && ctx.Err() == nil {
		// A crash or a check may have damaged the stage, which holds nothing that cannot be made again.
		err = load(true)
	}
	if err != nil {
		return err
	}
	if err := s.worktrees.repository(s.project).Furnish(ctx, s.card, s.Dir, nil); err != nil {
		// The checks may well do without what is missing, and fail if they cannot.
		slog.Warn("furnish a stage", "folder", s.Dir, "error", err)
	}
	return nil
}

// open makes the stage at a commit if there is none, or with anew.
func (s *Stage) open(ctx context.Context, commit string, anew bool) error {
	w := s.worktrees
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return err
	}
	parent, err := filepath.EvalSymlinks(w.Dir)
	if err != nil {
		return err
	}
	s.Dir = filepath.Join(parent, s.name)
	if !anew && w.Check(s.project, s.Dir) == nil {
		return nil
	}
	if w.Sandbox != nil {
		w.Sandbox.Forget(s.Dir)
	}
	defer w.lockRepository(s.project)()
	return w.Git(s.project).MakeStage(context.WithoutCancel(ctx), s.Dir, commit)
}

// Install has run carry out the action that prepares a worktree, unless that has passed here for the same
// dependencies. It then loads the stage again, since an installer may rewrite tracked files.
func (s *Stage) Install(ctx context.Context, head, files string, run func(action string) error) error {
	name := s.worktrees.InstallAction(s.project, s.card)
	entry, exists := s.project.Policy().Action(name)
	if !exists {
		return nil
	}
	dataDir, err := s.worktrees.Git(s.project).DataDir(ctx, s.Dir)
	if err != nil {
		return err
	}
	// The mark is in the stage's own git folder, so that it goes when the stage does.
	mark, wanted := filepath.Join(dataDir, "runboard-installed"), trust.Hash(workspace.DefinitionHash(entry.Action), s.dependencies)
	if installed, _ := gitland.ReadPlainFile(mark); installed == wanted {
		return nil
	}
	if err := os.RemoveAll(mark); err != nil {
		return err
	}
	if err := run(name); err != nil {
		return err
	}
	if err := s.Load(ctx, head, files); err != nil {
		return err
	}
	return gitland.WriteNewFile(mark, wanted)
}
