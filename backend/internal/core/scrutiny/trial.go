package scrutiny

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/internal/findings"
	"runboard/backend/internal/findings/suite"
	"runboard/backend/internal/gitland"
)

const (
	// named is how many files or tests a record names.
	named = 50
	// outputRead is how much of the end of a failure's output is searched for the names of tests.
	outputRead = 2 << 20
)

// trial is one run of a card's tests on its base, from making the stage to the verdict.
type trial struct {
	*Scrutiny
	project *workspace.Project
	card    string
	reading *reading
	stage   *worktrees.Stage

	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
	// record is written only by the trial's own goroutine, under the Scrutiny's mu.
	record record
}

func (s *Scrutiny) runOnBase(ctx context.Context, project *workspace.Project, in api.RunOnBaseInput) (none api.None, _ error) {
	_, card, err := s.Boards.Card(project, in.Card)
	if err != nil {
		return none, err
	}
	found, r, err := s.look(ctx, project, card.Key)
	switch {
	case err != nil:
		return none, err
	case len(found.Checks) == 0:
		return none, api.Errorf(api.CodeRefused, "%s", cmp.Or(found.NoBaseRun, "This card adds or edits no test file, so there is nothing to run on its base."))
	case in.Check != "" && !slices.Contains(found.Checks, in.Check):
		return none, api.Errorf(api.CodeInvalid, "%.80q is not one of the checks that can run on the base.", in.Check)
	}
	entry, _ := project.Policy().Action(cmp.Or(in.Check, found.Checks[0]))
	t := &trial{
		Scrutiny: s, project: project, card: card.Key, reading: r, done: make(chan struct{}),
		stage: s.Worktrees.BaseStage(project, card.Key), record: newRecord(r, entry.Action),
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	name := recordName(project, card.Key)
	switch {
	case s.life.Err() != nil:
		return none, api.Errorf(api.CodeUnavailable, "Runboard is closing.")
	case s.trials[name] != nil:
		return none, api.Errorf(api.CodeConflict, "The tests of %s are being run on its base already.", card.Key)
	case s.stages[project.Root] == nil:
		s.stages[project.Root] = make(chan struct{}, 1)
	}
	t.ctx, t.cancel = context.WithCancel(s.life)
	s.trials[name] = t
	slot := s.stages[project.Root]
	s.working.Go(func() { t.finish(t.carryOut(slot)) })
	s.Bus.Changed(project.Root, api.TopicFindings)
	return none, nil
}

func newRecord(r *reading, check api.Action) record {
	run := api.BaseRun{
		State: api.BasePreparing, Check: check.Name, Base: r.base, FileCount: len(r.TestFiles), LeftOut: r.LeftOut, At: time.Now().UTC(),
		OldPackages: slices.ContainsFunc(r.change.Files, func(file api.WorkFile) bool { return gitland.NamesDependencies(file.Path) }),
	}
	for _, file := range r.TestFiles[:min(len(r.TestFiles), named)] {
		run.Files = append(run.Files, file.Path)
	}
	return record{BaseRun: run, Change: r.stamp, Definition: workspace.DefinitionHash(check)}
}

func (t *trial) update(edit func(*record)) {
	t.mu.Lock()
	edit(&t.record)
	t.mu.Unlock()
	t.Bus.Changed(t.project.Root, api.TopicFindings)
}

// carryOut runs the bare base only after a failure, since a pass with the tests needs no explaining.
func (t *trial) carryOut(slot chan struct{}) (api.BaseRunState, error) {
	select {
	case slot <- struct{}{}:
		defer func() { <-slot }()
	case <-t.ctx.Done():
		return "", t.ctx.Err()
	}
	withTests, err := findings.WithTests(t.ctx, t.reading.change, t.reading.TestFiles)
	if err != nil {
		return "", err
	}
	passed, err := t.check(withTests, func(r *record) { r.State, r.TestRun = api.BaseTesting, r.RunID })
	if passed || err != nil {
		return api.BasePasses, err
	}
	passed, err = t.check(t.reading.change.From, func(r *record) { r.State, r.BareRun = api.BaseConfirming, r.RunID })
	if !passed {
		return api.BaseBroken, err
	}
	failed := suite.ReportedFailing(t.output(t.record.TestRun), t.reading.NewTests)
	t.update(func(r *record) {
		r.FailedCount = len(failed)
		for _, test := range failed[:min(len(failed), named)] {
			r.Failed = append(r.Failed, t.Masker.String(test.Name))
		}
	})
	return api.BaseFails, nil
}

// check runs the trial's check on a git tree. began notes its run in the record.
func (t *trial) check(files string, began func(*record)) (passed bool, err error) {
	if err := t.stage.Load(t.ctx, t.reading.base, files); err != nil {
		return false, err
	}
	err = t.stage.Install(t.ctx, t.reading.base, files, func(action string) error {
		passed, err := t.run(action, func(*record) {})
		if err == nil && !passed {
			return fmt.Errorf("The set-up action “%s” failed on the base.", action)
		}
		return err
	})
	if err != nil {
		return false, err
	}
	return t.run(t.record.Check, began)
}

// run takes an action through the gate. A run that does not come to its own end is an error, since it shows nothing.
func (t *trial) run(action string, began func(*record)) (passed bool, err error) {
	result := t.Gate.Submit(t.ctx, judge.Call{
		Kind: api.CallAction, Action: action, Project: t.project.Root, Root: t.stage.Dir, Caller: actor.App,
		TrialOf: t.card, Reason: "Trying the tests of " + t.card + " on its base",
	}, 0)
	if runID := result.RunID; runID != "" {
		t.update(func(r *record) {
			r.RunID = runID
			began(r)
		})
		if result.Status.Open() {
			result = t.Gate.AwaitEnd(t.ctx, runID)
		}
		if t.ctx.Err() != nil {
			t.Gate.Stop(context.WithoutCancel(t.ctx), runID, actor.App)
		}
	}
	switch {
	case result.Status == api.StatusTimedOut:
		return false, fmt.Errorf("“%s” ran out of time on the base.", action)
	case result.Status != api.StatusFinished || result.ExitCode == nil:
		return false, fmt.Errorf("“%s” did not run to its end. %s", action, result.Error)
	}
	return *result.ExitCode == 0, nil
}

func (t *trial) output(runID string) (text string) {
	page, err := t.Logs.Page(runID, -outputRead)
	for ; err == nil && page.Text != ""; page, err = t.Logs.Page(runID, page.Next) {
		text += page.Text
	}
	return ansi.Strip(text)
}

func (t *trial) finish(state api.BaseRunState, err error) {
	defer close(t.done)
	defer t.cancel()
	ended := t.record
	ended.State = state
	if err != nil && t.ctx.Err() != nil {
		err = errors.New("It was stopped.")
	}
	if err != nil {
		ended.State, ended.Reason = api.BaseUnfinished, t.Masker.String(err.Error())
	}
	name := recordName(t.project, t.card)
	if err := t.DB.SaveSetting(name, ended); err != nil {
		slog.Error("record a run on a card's base", "card", t.card, "error", err)
	}
	t.mu.Lock()
	delete(t.trials, name)
	t.mu.Unlock()
	t.Bus.Changed(t.project.Root, api.TopicFindings)
}
