package api

import "time"

// Operations on what confined runs changed. The reads are the owner's too, because they show files such as .env.
var (
	ListChanges = ownerQuery[ChangesInput, ChangeList]("undo.changes", TopicUndo)
	DiffChange  = ownerQuery[ChangeRef, ChangeDiff]("undo.diff", noTopic)
	// Undo puts back what changed during a run, or what an earlier undo replaced.
	Undo = command[UndoInput, Undone]("undo.apply")
)

// RunChanges sums up what changed in a working tree while a confined run ran.
type RunChanges struct {
	// Files counts the changed paths of the working tree, and Git those of its git data.
	Files int `json:"files"`
	Git   int `json:"git"`
	// First are the first few of them, the working tree's before git's.
	First []string  `json:"first"`
	State UndoState `json:"state"`
	// Error says why the changes are not known.
	Error string `json:"error,omitzero"`
}

// UndoState is how far a run's changes have been taken back.
type UndoState string

// The states.
const (
	UndoNone   UndoState = "none"
	UndoPartly UndoState = "partly"
	UndoWhole  UndoState = "whole"
)

// ChangesInput asks for the first changes of a run. The limit is 500 unless given.
type ChangesInput struct {
	RunID string `json:"run_id"`
	Limit int    `json:"limit,omitzero"`
}

// ChangeList is what changed during a run, and what the owner has done about it.
type ChangeList struct {
	Paths []ChangedPath `json:"paths"`
	Total int           `json:"total"`
	// Dropped is set once the run's snapshot has made room for newer ones. Then it cannot be undone.
	Dropped bool `json:"dropped"`
	// Steps are the run's undos and redos, oldest first.
	Steps []UndoStep `json:"steps"`
}

// ChangedPath is a file, a link, a ref, or a folder, whose path ends in a slash.
type ChangedPath struct {
	Path string `json:"path"`
	// How is "added", "modified" or "deleted".
	How string `json:"how"`
	Git bool   `json:"git"`
	// Held is set if an undo is already known to leave this path.
	Held *LeftReason `json:"held,omitzero"`
}

// LeftReason says why an undo leaves a path as it is.
type LeftReason struct {
	// Code is changed_since, shared, unobserved, in_the_way, not_kept, not_empty or failed.
	Code    string `json:"code"`
	Message string `json:"message"`
	// Forcible is set if a forced undo would put the path back.
	Forcible bool `json:"forcible"`
}

// ChangeRef names a change by its position in a ChangeList, counted from 0.
type ChangeRef struct {
	RunID    string `json:"run_id"`
	Position int    `json:"position"`
}

// ChangeDiff shows one change, with known secrets masked.
type ChangeDiff struct {
	// Patch is a unified diff. It is empty where there are no lines to show.
	Patch string `json:"patch"`
	// Notes say what the patch cannot, such as that a mode changed or that a file is binary.
	Notes []string `json:"notes"`
}

// UndoInput names a run, or an earlier undo by its own id.
type UndoInput struct {
	RunID string `json:"run_id"`
	// Force also replaces what has changed since.
	Force bool `json:"force,omitzero"`
}

// Undone is the outcome of an undo. A path that needed no change is in neither list.
type Undone struct {
	Restored []string `json:"restored"`
	Left     []string `json:"left"`
	// Reasons has an entry for each path that was left.
	Reasons map[string]LeftReason `json:"reasons"`
	// UndoID is the id by which this undo can be undone. It is empty if nothing was restored.
	UndoID string `json:"undo_id,omitzero"`
}

// UndoStep records one undo of a run, or of an earlier step.
type UndoStep struct {
	ID    string    `json:"id"`
	RunID string    `json:"run_id"`
	At    time.Time `json:"at"`
	By    string    `json:"by"`
	// Redo is set if it brought the run's changes back, rather than took them away.
	Redo     bool `json:"redo"`
	Forced   bool `json:"forced"`
	Restored int  `json:"restored"`
	// Whole is set if it left nothing, and neither did the step that it undid.
	Whole bool `json:"whole"`
	// Reversed is set once it has been undone itself.
	Reversed bool `json:"reversed"`
}
