package api

import "time"

// Operations on what a careful reviewer would check in a card's change.
var (
	// GetFindings reads the change, and runs nothing. No event follows an edit on disk, so a screen also watches GetWorkStamp.
	GetFindings = ownerQuery[CardRef, Findings]("findings.get", TopicFindings, TopicWork, TopicWorktrees, TopicActions)
	// RunOnBase starts a check on the card's base with the card's test files, and returns without waiting for it.
	RunOnBase     = command[RunOnBaseInput, None]("findings.runOnBase")
	StopRunOnBase = command[CardRef, None]("findings.stop")
)

// TopicFindings follows each step of a run on the base.
const TopicFindings Topic = "findings"

// Findings is what reading a card's change has shown.
type Findings struct {
	// Read is false if the card has no change to read, as before its claim or after its landing.
	Read bool `json:"read"`
	// Empty is set if no file has changed.
	Empty bool `json:"empty,omitzero"`
	// Items are the first findings of each kind, and Counts says how many tests, or for FindingOnly and FindingCheck how many places, there are in all.
	Items  []Finding           `json:"items"`
	Counts map[FindingKind]int `json:"counts"`
	// NewTests counts the tests that the change adds.
	NewTests int `json:"new_tests"`
	// Unread are files that may hold tests, but were too large to read.
	Unread []string `json:"unread,omitzero"`
	// Checks are the actions that RunOnBase can run, the likeliest first. There are none if no test file has changed, or if NoBaseRun gives a reason.
	Checks    []string `json:"checks"`
	NoBaseRun string   `json:"no_base_run,omitzero"`
	// BaseRun is the card's latest run on its base.
	BaseRun *BaseRun `json:"base_run,omitzero"`
}

// FindingKind is what a finding is about.
type FindingKind string

// The kinds of finding.
const (
	FindingDeleted FindingKind = "deleted"
	FindingSkipped FindingKind = "skipped"
	// FindingOnly is a mark that skips all other tests.
	FindingOnly FindingKind = "only"
	// FindingCheck is an edit to what a required check runs.
	FindingCheck FindingKind = "check"
)

// Finding is one place in a change that deserves a look.
type Finding struct {
	Kind FindingKind `json:"kind"`
	// Path and Line are where it is. For a deleted test, they are where it was.
	Path string `json:"path"`
	Line int    `json:"line,omitzero"`
	// Name is that of the test, the group of tests or the check. It is empty if it is about a whole file, or about all checks.
	Name string `json:"name,omitzero"`
	// Detail is the mark that skips, or the part of the file that the check depends on.
	Detail string `json:"detail,omitzero"`
	// Conditional is set for a skip that may not apply.
	Conditional bool `json:"conditional,omitzero"`
}

// RunOnBaseInput names a card, and one of its Findings' Checks. The default is the first.
type RunOnBaseInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Check   string `json:"check,omitzero"`
}

// BaseRunState is how far a run on the base has come, or what it showed.
type BaseRunState string

// The states of a run on the base. The first three are under way.
const (
	BasePreparing BaseRunState = "preparing"
	// BaseTesting runs the check with the card's test files, and BaseConfirming, after a failure, without them.
	BaseTesting    BaseRunState = "testing"
	BaseConfirming BaseRunState = "confirming"
	// BaseFails means that the check fails with the test files, and passes without them.
	BaseFails BaseRunState = "fails"
	// BasePasses means that the check passes with the test files, although the rest of the change is missing.
	BasePasses BaseRunState = "passes"
	// BaseBroken means that the check fails either way, which shows nothing.
	BaseBroken BaseRunState = "broken"
	// BaseUnfinished was stopped, or could not be carried out.
	BaseUnfinished BaseRunState = "unfinished"
)

// BaseRun is a check that ran on a card's base with the card's test files. It is no proof, and no failure, of any card.
type BaseRun struct {
	State BaseRunState `json:"state"`
	Check string       `json:"check"`
	// Base is the commit, and Files are the first of the FileCount test files that were put on it or taken off.
	Base      string   `json:"base"`
	Files     []string `json:"files"`
	FileCount int      `json:"file_count"`
	// LeftOut are files with new tests that could not be put on the base without their code.
	LeftOut []string `json:"left_out,omitzero"`
	// OldPackages is set if the card also changes the project's dependencies, which the run did not have.
	OldPackages bool `json:"old_packages,omitzero"`
	// RunID is the latest run, of whichever step. TestRun had the test files, and BareRun did not.
	RunID   string `json:"run_id,omitzero"`
	TestRun string `json:"test_run,omitzero"`
	BareRun string `json:"bare_run,omitzero"`
	// Failed are the first of the FailedCount new tests that TestRun's output names as failed.
	Failed      []string `json:"failed,omitzero"`
	FailedCount int      `json:"failed_count"`
	// Reason says why it is unfinished.
	Reason string `json:"reason,omitzero"`
	// Stale is set once the card's change or the check is no longer what it was.
	Stale bool      `json:"stale,omitzero"`
	At    time.Time `json:"at"`
}
