package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/record"
	"runboard/backend/internal/snapshots"
	"runboard/backend/store"
)

var errDropped = api.Errorf(api.CodeNotFound, "Its snapshot is no longer kept. The oldest are dropped when snapshots reach the limit in Settings.")

// Apply undoes a run, or an earlier undo. It is recorded before it writes, so that
// whatever it replaces can be found again even after a crash.
func (u *Undo) Apply(ctx context.Context, by api.Actor, input api.UndoInput) (api.Undone, error) {
	u.applying.Lock()
	defer u.applying.Unlock()
	target, isStep, err := u.parts.DB.Undo(input.RunID)
	if err != nil {
		return api.Undone{}, err
	}
	run, err := u.endedRun(cmp.Or(target.RunID, input.RunID))
	if err != nil {
		return api.Undone{}, err
	}
	switch {
	case run.Changes == nil:
		return api.Undone{}, api.Errorf(api.CodeInvalid, "There is nothing to undo: run %s changed no file, or did not run in the sandbox.", run.RunID)
	case run.Changes.Error != "":
		return api.Undone{}, api.Errorf(api.CodeUnavailable, "%s", run.Changes.Error)
	}
	kept, err := u.open()
	if err != nil {
		return api.Undone{}, err
	}
	step := api.UndoStep{ID: record.NewRunID(), RunID: run.RunID, At: time.Now().UTC(), By: by.String(), Redo: isStep && !target.Redo, Forced: input.Force}
	if err := u.parts.DB.Decide(func(tx *store.Tx) error { return tx.SaveUndo(step, true) }); err != nil {
		return api.Undone{}, fmt.Errorf("Nothing was changed, because the undo could not be recorded. %w", err)
	}
	outcome, err := kept.Undo(ctx, input.RunID, step.ID, input.Force)
	if err != nil {
		if errors.Is(err, snapshots.ErrGone) {
			err = errDropped
		}
		return api.Undone{}, errors.Join(err, u.settleInterrupted(kept, step))
	}

	step.Restored, step.Whole = len(outcome.Restored), len(outcome.Left) == 0 && (!isStep || target.Whole)
	var reversed *api.UndoStep
	if isStep && !slices.ContainsFunc(outcome.Left, mayYetSucceed) {
		target.Reversed, reversed = true, &target
	}
	note := fmt.Sprintf("%d restored, %d left.", len(outcome.Restored), len(outcome.Left))
	if err := u.settle(run, step, reversed, note); err != nil {
		return api.Undone{}, fmt.Errorf("The undo was made (%s), but could not be recorded. %w", note, err)
	}
	return u.answer(step, outcome), nil
}

func mayYetSucceed(left snapshots.Left) bool {
	return left.Reason.Forcible() || left.Reason == snapshots.Failed
}

func (u *Undo) endedRun(runID string) (api.Run, error) {
	run, found, err := u.parts.DB.Run(runID)
	switch {
	case err != nil:
		return api.Run{}, err
	case !found:
		return api.Run{}, api.Errorf(api.CodeNotFound, "There is no run %q. `runboard runs` lists their ids.", runID)
	case run.Status.Open():
		return api.Run{}, api.Errorf(api.CodeConflict, "Run %s has not ended. Stop it first.", runID)
	}
	return run.Run, nil
}

// settleInterrupted records an undo that gave no outcome. If it saved anything, it may have written some files.
func (u *Undo) settleInterrupted(kept *snapshots.Store, step api.UndoStep) error {
	planned, err := kept.Changes(step.ID)
	if err != nil {
		return u.parts.DB.Write(func(tx *store.Tx) error { return tx.DeleteUndo(step.ID) })
	}
	run, err := u.endedRun(step.RunID)
	if err != nil {
		return err
	}
	step.Restored = len(planned)
	return u.settle(run, step, nil, "It was cut short. Repeat it to finish.")
}

// settle records a step's outcome, what that makes of the step that it undid, and the run's new state.
func (u *Undo) settle(run api.Run, step api.UndoStep, reversed *api.UndoStep, note string) error {
	steps, err := u.parts.DB.Undos(run.RunID)
	if err != nil {
		return err
	}
	if reversed != nil {
		steps = slices.DeleteFunc(steps, func(other api.UndoStep) bool { return other.ID == reversed.ID })
	}
	if step.Restored > 0 {
		steps = append(steps, step)
	}
	changes := *run.Changes
	changes.State = stateAfter(steps)
	if changes.State == api.UndoPartly && step.Whole && !step.Redo {
		// This undo found that the rest had been put back already.
		changes.State = api.UndoWhole
	}
	err = u.parts.DB.Decide(func(tx *store.Tx) error {
		err := tx.SetRunChanges(run.RunID, &changes)
		if reversed != nil {
			err = cmp.Or(err, tx.SaveUndo(*reversed, false))
		}
		if step.Restored == 0 {
			return cmp.Or(err, tx.DeleteUndo(step.ID))
		}
		return cmp.Or(err, tx.SaveUndo(step, false), tx.AddHistory(historyOf(run, step, note)))
	})
	for _, topic := range []api.Topic{api.TopicUndo, api.TopicRuns, api.TopicRequests} {
		u.parts.Bus.Changed("", topic)
	}
	return err
}

func stateAfter(steps []api.UndoStep) api.UndoState {
	if !slices.ContainsFunc(steps, func(step api.UndoStep) bool { return !step.Redo && !step.Reversed }) {
		return api.UndoNone
	}
	if last := steps[len(steps)-1]; !last.Redo && last.Whole {
		return api.UndoWhole
	}
	return api.UndoPartly
}

func historyOf(run api.Run, step api.UndoStep, note string) api.HistoryEntry {
	entry := api.HistoryEntry{Project: run.Project, Ruling: api.RulingUndone, Subject: record.Clip(run.Command), By: step.By, Client: run.Client, RunID: run.RunID}
	if step.Redo {
		entry.Ruling = api.RulingRedone
	}
	if step.Forced {
		note = "Forced. " + note
	}
	entry.Note = note + " Its id is " + step.ID + "."
	return entry
}

func (u *Undo) answer(step api.UndoStep, outcome snapshots.Outcome) api.Undone {
	undone := api.Undone{Reasons: map[string]api.LeftReason{}}
	for _, path := range outcome.Restored {
		undone.Restored, undone.UndoID = append(undone.Restored, u.parts.Masker.String(path)), step.ID
	}
	for _, left := range outcome.Left {
		path := u.parts.Masker.String(left.Path)
		if _, listed := undone.Reasons[path]; !listed {
			undone.Left = append(undone.Left, path)
		}
		undone.Reasons[path] = explain(left.Reason, u.parts.Masker.String(left.Cause))
	}
	return undone
}

var messages = map[snapshots.Reason]string{
	snapshots.ChangedSince: "It has changed since.",
	snapshots.Shared:       "Another checkout of this repository may have changed it, or uses it.",
	snapshots.Unobserved:   "Runboard did not see the run end, so this may be a later edit.",
	snapshots.InTheWay:     "A file or link now lies where its folder was.",
	snapshots.NotKept:      "It is too large, or was unreadable, so no copy was kept.",
	snapshots.NotEmpty:     "The folder holds something else now.",
	snapshots.Failed:       "It could not be put back: ",
}

func explain(reason snapshots.Reason, cause string) api.LeftReason {
	return api.LeftReason{Code: string(reason), Message: messages[reason] + cause, Forcible: reason.Forcible()}
}
