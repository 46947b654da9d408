package confinement

import (
	"slices"

	"runboard/backend/api"
	"runboard/backend/store"
)

// maxExits bounds what a run's record lists. The history has every one.
const maxExits = 100

// NoteExit keeps, for the run's record, a command that is about to leave the sandbox. Call ended with its exit code.
func (r *Run) NoteExit(exit api.Exit) (ended func(code int)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := len(r.left)
	if at == maxExits {
		return func(int) {}
	}
	r.left = append(r.left, exit)
	return func(code int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.left[at].ExitCode = &code
	}
}

// recordExits makes the record say what really left, which may be more or less than its line showed.
func (r *Run) recordExits(record *store.Run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	record.Exits, record.Sandbox = slices.Clone(r.left), api.ConfinedInside
	if len(r.left) > 0 {
		record.Sandbox = api.ConfinedPartly
	}
}
