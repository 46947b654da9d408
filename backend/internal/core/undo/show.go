package undo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"runboard/backend/api"
	"runboard/backend/internal/snapshots"
	"runboard/backend/rpc"
)

const (
	defaultListed = 500
	// A larger file gets no diff, and a longer diff is cut.
	maxDiffedSize = 1 << 20
	maxPatchLines = 2000
)

// Register serves the operations on what runs changed.
func (u *Undo) Register(r *rpc.Router) {
	rpc.Handle(r, api.ListChanges, func(_ context.Context, in api.ChangesInput) (api.ChangeList, error) { return u.List(in) })
	rpc.Handle(r, api.DiffChange, func(_ context.Context, in api.ChangeRef) (api.ChangeDiff, error) { return u.Diff(in) })
	rpc.Handle(r, api.Undo, func(ctx context.Context, in api.UndoInput) (api.Undone, error) { return u.Apply(ctx, rpc.Who(ctx), in) })
}

// List gives what changed during a run that has ended.
func (u *Undo) List(input api.ChangesInput) (list api.ChangeList, err error) {
	if input.Limit < 0 {
		return list, api.Errorf(api.CodeInvalid, "The limit must not be negative.")
	}
	run, err := u.endedRun(input.RunID)
	if err != nil || run.Changes == nil || run.Changes.Error != "" {
		return list, err
	}
	list.Total = run.Changes.Files + run.Changes.Git
	list.Steps, err = u.parts.DB.Undos(run.RunID)
	if err != nil {
		return list, err
	}
	kept, err := u.open()
	if err != nil {
		return list, err
	}
	changes, err := kept.Changes(run.RunID)
	if errors.Is(err, snapshots.ErrGone) {
		list.Dropped = true
		return list, nil
	}
	for _, change := range changes[:min(len(changes), cmp.Or(input.Limit, defaultListed))] {
		path := api.ChangedPath{Path: u.parts.Masker.String(change.Path), How: string(change.How), Git: change.Git}
		if change.Hold != "" {
			path.Held = new(explain(change.Hold, ""))
		}
		list.Paths = append(list.Paths, path)
	}
	return list, err
}

// Diff shows one change. Both sides are masked before they are compared, because the
// marks that start a diff's lines would keep a secret of several lines from being recognised.
func (u *Undo) Diff(ref api.ChangeRef) (diff api.ChangeDiff, err error) {
	list, err := u.List(api.ChangesInput{RunID: ref.RunID, Limit: 1})
	if err != nil {
		return diff, err
	}
	if ref.Position < 0 || ref.Position >= list.Total {
		return diff, api.Errorf(api.CodeNotFound, "Run %s has no change at position %d.", ref.RunID, ref.Position)
	}
	kept, err := u.open()
	if err != nil {
		return diff, err
	}
	before, after, err := kept.Versions(ref.RunID, ref.Position, maxDiffedSize)
	if errors.Is(err, snapshots.ErrGone) {
		err = errDropped
	}
	if err != nil {
		return diff, err
	}
	u.parts.Masker.CatchUp()
	return compare(before, after, u.parts.Masker.String), nil
}

func compare(before, after *snapshots.Version, mask func(string) string) (diff api.ChangeDiff) {
	note := func(format string, args ...any) { diff.Notes = append(diff.Notes, fmt.Sprintf(format, args...)) }
	sides := slices.DeleteFunc([]*snapshots.Version{before, after}, func(v *snapshots.Version) bool { return v == nil })
	switch {
	case len(sides) < 2:
		if sides[0].Mode.Type() != 0 {
			note("It is %s.", kindOf(sides[0].Mode))
		}
	case before.Mode.Type() != after.Mode.Type():
		note("It was %s, and became %s.", kindOf(before.Mode), kindOf(after.Mode))
	case before.Mode != after.Mode:
		note("Its mode changed from %v to %v.", before.Mode, after.Mode)
	}
	var sizes []string
	for _, side := range sides {
		sizes = append(sizes, fmt.Sprint(side.Size))
	}
	was, now := cmp.Or(before, &snapshots.Version{}), cmp.Or(after, &snapshots.Version{})
	switch {
	case was.Withheld || now.Withheld:
		note("It is too large to show, or was unreadable (%s bytes).", strings.Join(sizes, " to "))
	case bytes.Equal(was.Content, now.Content):
		if len(diff.Notes) == 0 && !now.Mode.IsDir() {
			note("It is empty.")
		}
	case bytes.IndexByte(was.Content, 0) >= 0 || bytes.IndexByte(now.Content, 0) >= 0:
		note("It is a binary file (%s bytes).", strings.Join(sizes, " to "))
	default:
		lines := strings.SplitAfter(udiff.Unified("before", "after", mask(string(was.Content)), mask(string(now.Content))), "\n")
		diff.Patch = strings.Join(lines[:min(len(lines), maxPatchLines)], "")
		if diff.Patch == "" {
			note("Only a secret in it changed.")
		}
		if len(lines) > maxPatchLines+1 {
			note("The diff has %d more lines.", len(lines)-1-maxPatchLines)
		}
	}
	if len(diff.Notes) == 0 && diff.Patch == "" {
		note("Something in this folder changed that is not listed file by file.")
	}
	return diff
}

func kindOf(mode fs.FileMode) string {
	switch mode.Type() {
	case fs.ModeDir:
		return "a folder"
	case fs.ModeSymlink:
		return "a symbolic link"
	}
	return "a file"
}
