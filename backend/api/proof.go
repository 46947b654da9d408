package api

import "time"

// GetChecks answers the state of every chip on a board.
var GetChecks = query[ProjectRef, Checks]("checks.list", TopicChecks, TopicRuns, TopicBoard)

// CheckState is what a chip reads.
type CheckState string

// The states.
const (
	CheckPassed  CheckState = "passed"
	CheckFailed  CheckState = "failed"
	CheckRunning CheckState = "running"
	CheckNever   CheckState = "never"
	CheckStale   CheckState = "stale"
)

// Check says whether an action passed on the code as it is now.
type Check struct {
	Action     string     `json:"action"`
	State      CheckState `json:"state"`
	RunID      string     `json:"run_id,omitzero"`
	DurationMS int64      `json:"duration_ms,omitzero"`
	At         *time.Time `json:"at,omitzero"`
	// Reason says why it is stale. A running or failed check has one when the code changed under
	// it, and a passed or never run one when it cannot let a card into a column that requires it.
	Reason string `json:"reason,omitzero"`
	// Changed are the first files that changed since the run, of ChangedCount in all.
	Changed      []string `json:"changed,omitzero"`
	ChangedCount int      `json:"changed_count,omitzero"`
	// Borrowed is set for a pass on a card whose worktree has no change of its own, which therefore says nothing of the card.
	Borrowed bool `json:"borrowed,omitzero"`
	// Uncovered describes code that a pass may depend on, although a change in it would not make the pass stale.
	Uncovered []string `json:"uncovered,omitzero"`
}

// Checks are a board's chips. A card's check for an action is Cards[key][action]
// if present, else Shared[action], else never run.
type Checks struct {
	Shared map[string]Check            `json:"shared"`
	Cards  map[string]map[string]Check `json:"cards"`
}

// EntryState says what stands behind a card's place in a column that has conditions.
type EntryState string

// The states.
const (
	// EntryProven was checked by this app.
	EntryProven EntryState = "proven"
	// EntryReported has proof only in the card's history, which grants nothing.
	EntryReported   EntryState = "reported"
	EntryOverridden EntryState = "overridden"
	// EntryUnproven has no record, as after a file edit.
	EntryUnproven EntryState = "unproven"
	// EntryEarlier was in the column before the column had its conditions.
	EntryEarlier EntryState = "earlier"
)

// Entry is the proof that a card entered its column with.
type Entry struct {
	State  EntryState `json:"state"`
	By     string     `json:"by,omitzero"`
	At     *time.Time `json:"at,omitzero"`
	Proofs []Proof    `json:"proofs,omitzero"`
}

// Proof is one passing run, and the fingerprint of the tree it ran on.
type Proof struct {
	Action string `json:"action"`
	RunID  string `json:"run_id"`
	Tree   string `json:"tree"`
}
