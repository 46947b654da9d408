package scrutiny

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/findings"
	"runboard/backend/internal/gitrun"
	"runboard/backend/trust"
)

// reading is a card's change with what it shows. Nothing in it changes once it is made.
type reading struct {
	findings.Report
	change findings.Change
	// base is the commit that the change starts from.
	base string
	// stamp is equal for equal changes, and key for equal readings.
	stamp, key string
}

// read gives nil for a card that has no change to look at.
func (s *Scrutiny) read(ctx context.Context, project *workspace.Project, card string, required []string) (*reading, error) {
	change, err := s.Reviews.Outline(ctx, project, card)
	if err != nil || change.To == "" || len(change.Files) == 0 && s.Worktrees.Index.Of(project, card).Merged {
		return nil, err
	}
	// The tree To will not do as a stamp, since in the project's own folder it also changes with the board.
	contents := []string{change.From}
	for _, file := range change.Files {
		contents = append(contents, file.OldPath, file.Path, file.Mode, file.Object)
	}
	r := &reading{base: change.Base, stamp: trust.Hash(contents...)}
	r.key = trust.Hash(project.Root, change.Dir, r.base, r.stamp)
	var checks []api.Action
	for _, name := range required {
		entry, _ := project.Policy().Action(name)
		entry.Action.Name = name
		checks, r.key = append(checks, entry.Action), trust.Hash(r.key, workspace.DefinitionHash(entry.Action))
	}
	s.mu.Lock()
	last := s.last
	s.mu.Unlock()
	if last != nil && last.key == r.key {
		return last, nil
	}

	folder, err := filepath.Rel(change.Dir, s.Worktrees.Index.RootFor(project, card))
	if err != nil {
		return nil, err
	}
	// Like the review, this may need to fetch what a partial clone lacks.
	git := s.Worktrees.Git(project)
	r.change = findings.Change{
		Git:     gitrun.Git{Dir: change.Dir, Env: git.Env, Allow: gitrun.OwnersFilters, Supervisor: git.Supervisor},
		Project: filepath.ToSlash(folder), From: change.From, To: change.To, Files: change.Files,
	}
	r.Report, err = findings.Read(ctx, r.change, checks)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = r
	return r, nil
}

func (s *Scrutiny) findings(ctx context.Context, project *workspace.Project, in api.CardRef) (api.Findings, error) {
	found, _, err := s.look(ctx, project, in.Card)
	return found, err
}

// look gives a card's findings, and the reading behind them if there is one.
func (s *Scrutiny) look(ctx context.Context, project *workspace.Project, name string) (found api.Findings, _ *reading, _ error) {
	_, card, err := s.Boards.Card(project, name)
	if err != nil {
		return found, nil, err
	}
	required, err := s.Landings.RequiredChecks(project)
	if err != nil {
		return found, nil, err
	}
	r, err := s.read(ctx, project, card.Key, required)
	if r == nil {
		return found, nil, err
	}
	found = api.Findings{Read: true, Empty: len(r.change.Files) == 0, Counts: r.Counts, NewTests: len(r.NewTests), Unread: r.Unread}
	for _, item := range r.Items {
		item.Name, item.Detail = s.Masker.String(item.Name), s.Masker.String(item.Detail)
		found.Items = append(found.Items, item)
	}
	found.Checks, found.NoBaseRun = s.checksFor(ctx, project, r, required)

	last, err := s.recordOf(project, card.Key)
	if last.State != "" {
		entry, _ := project.Policy().Action(last.Check)
		last.Stale = last.Change != r.stamp || last.Definition != workspace.DefinitionHash(entry.Action)
		found.BaseRun = &last.BaseRun
	}
	return found, r, err
}

// checksFor gives the actions that could try a change's tests on its base, or the reason why there are none.
func (s *Scrutiny) checksFor(ctx context.Context, project *workspace.Project, r *reading, required []string) (checks []string, whyNone string) {
	if !slices.ContainsFunc(r.TestFiles, func(file findings.TestFile) bool { return !file.IsRemoval() }) {
		if len(r.LeftOut) > 0 {
			return nil, "The new tests share their files with new code, so they cannot run on the base."
		}
		return nil, ""
	}
	if err := s.Worktrees.Unavailable(ctx, project); err != nil {
		return nil, "Tests run on the base in a worktree. " + err.Error()
	}
	var others []string
	for _, name := range slices.Concat(required, []string{"test"}) {
		entry, exists := project.Policy().Action(name)
		action := entry.Action
		switch {
		case !exists || action.Service || action.Kind == api.ActionMCP || slices.Contains(checks, name) || slices.Contains(others, name):
		case strings.Contains(name+" "+action.Command, "test"):
			checks = append(checks, name)
		default:
			others = append(others, name)
		}
	}
	if len(checks)+len(others) == 0 {
		return nil, "To run tests on the base, add an action named “test”."
	}
	return append(checks, others...), ""
}
