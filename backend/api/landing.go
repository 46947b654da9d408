package api

import "time"

// Operations on landings, which bring the work in a card's worktree onto its base branch.
var (
	// ListLandings answers each card's latest landing, by card key.
	ListLandings = query[ProjectRef, map[string]Landing]("landings.list", TopicLandings)
	// ListStuckLandings answers those that wait for the owner, in all open projects, oldest first.
	ListStuckLandings = query[None, []Landing]("landings.stuck", TopicLandings, TopicProjects, TopicWorktrees)
	PreviewLanding    = ownerQuery[CardRef, LandingPreview]("landings.preview", TopicLandings, TopicWorktrees, TopicActions)
	// LandCard queues a landing. A card that is on its way already keeps its place.
	LandCard = command[LandInput, Landing]("landings.add")
	// CancelLanding takes a card out of the queue or the inbox, or stops following its pull request.
	CancelLanding = command[CardRef, None]("landings.cancel")
	// RefreshLanding asks at once how a card's pull request stands.
	RefreshLanding = command[CardRef, Landing]("landings.refresh")
)

// TopicLandings covers the landings.
const TopicLandings Topic = "landings"

// LandingState says how far a landing has come.
type LandingState string

// The states.
const (
	LandingQueued LandingState = "queued"
	// LandingChecking lasts while the merged tree is built and checked, and until the branch has moved.
	LandingChecking LandingState = "checking"
	// LandingMending means that the card's agent was sent the Failure. The card is queued again when that turn ends.
	LandingMending LandingState = "mending"
	// LandingStuck waits for the owner, in the inbox.
	LandingStuck LandingState = "stuck"
	// LandingProposed has an open pull request.
	LandingProposed LandingState = "proposed"
	LandingLanded   LandingState = "landed"
	// LandingCancelled was taken back by the owner, or refused to a caller of MergeWorktree.
	LandingCancelled LandingState = "cancelled"
)

// UnderWay reports whether Runboard or the card's agent is still at work on the landing.
func (s LandingState) UnderWay() bool {
	return s == LandingQueued || s == LandingChecking || s == LandingMending
}

// LandInput asks for a card's work to land.
type LandInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	// Message is that of the commit. It defaults to the card's title and id.
	Message string `json:"message,omitzero"`
	// Squash lands one commit in place of the card's own.
	Squash bool `json:"squash,omitzero"`
	// PullRequest opens one through the owner's gh, and leaves the local branch alone.
	PullRequest bool `json:"pull_request,omitzero"`
	// Tree, if set, is the CardDiff.Tree that the owner looked at. The landing stops if the files are no longer those.
	Tree string `json:"tree,omitzero"`
	// Override skips the checks. Only the owner may set it, and it is recorded.
	Override bool `json:"override,omitzero"`
	// Wait holds the answer back for as long as the landing is under way.
	Wait bool `json:"wait,omitzero"`
}

// Landing is a card's way onto its base branch.
type Landing struct {
	// ID is new each time that the card is queued, and stays while its agent mends it.
	ID      string       `json:"id"`
	Project string       `json:"project"`
	Card    string       `json:"card"`
	Title   string       `json:"title"`
	Branch  string       `json:"branch"`
	State   LandingState `json:"state"`
	Message string       `json:"message,omitzero"`
	Squash  bool         `json:"squash,omitzero"`
	// Override is set if the owner chose to skip the checks.
	Override bool `json:"override,omitzero"`
	// Direct is set if it came through MergeWorktree, whose caller gets any failure in place of the agent and the inbox.
	Direct bool `json:"direct,omitzero"`
	// By is who queued it.
	By       Actor     `json:"by"`
	QueuedAt time.Time `json:"queued_at"`
	// Returns counts how often it went back to the card's agent.
	Returns int `json:"returns,omitzero"`
	// RunID is the run that the landing waits for, while it is checking.
	RunID string `json:"run_id,omitzero"`
	// Failure is why the last attempt did not land.
	Failure *LandingFailure `json:"failure,omitzero"`
	// Commit is what the branch was moved to, and Proofs are the passes of the checks on it.
	Commit string  `json:"commit,omitzero"`
	Proofs []Proof `json:"proofs,omitzero"`
	// PullRequest is set for a landing that goes by one. It has no URL until it is open.
	PullRequest *PullRequest `json:"pull_request,omitzero"`
}

// LandingFault says what kind of thing kept a card from landing.
type LandingFault string

// The faults. All but the last go back to the card's agent.
const (
	FaultCheck    LandingFault = "check"
	FaultConflict LandingFault = "conflict"
	// FaultHook is a refusal by one of the owner's commit hooks.
	FaultHook LandingFault = "hook"
	// FaultUnfinished is a worktree in the middle of a rebase or the like, or with uncommitted edits in a submodule.
	FaultUnfinished LandingFault = "unfinished"
	// FaultOther is for the owner to mend, such as their own edits in a file that would be written.
	FaultOther LandingFault = "other"
)

// LandingFailure is why an attempt did not land. The branch and the owner's checkout are as they were.
type LandingFailure struct {
	Fault  LandingFault `json:"fault"`
	Reason string       `json:"reason"`
	// Files are those that conflict, or are in the way.
	Files []string `json:"files,omitzero"`
	// Action and RunID name the run that failed. Log is the end of its output, or of a hook's.
	Action string `json:"action,omitzero"`
	RunID  string `json:"run_id,omitzero"`
	Log    string `json:"log,omitzero"`
}

// CIState sums up the checks of a pull request.
type CIState string

// The states.
const (
	CINone    CIState = "none"
	CIRunning CIState = "running"
	CIPassed  CIState = "passed"
	CIFailed  CIState = "failed"
)

// PullRequest is how a card's pull request stood when gh was last asked.
type PullRequest struct {
	URL string  `json:"url,omitzero"`
	CI  CIState `json:"ci"`
	// Problem says why gh could not be asked the last time.
	Problem string `json:"problem,omitzero"`
}

// LandingPreview is what landing a card would do now. The files are those of GetCardDiff.
type LandingPreview struct {
	// Message is the default one.
	Message string `json:"message"`
	// Commits are the subjects of the card's own commits, newest first.
	Commits []string `json:"commits"`
	// Checks name the actions that must pass on the merged tree.
	Checks []string `json:"checks"`
	// Conflicts are the files that the card and its base both changed in the same place.
	Conflicts []string `json:"conflicts"`
	// Obstacle says why the card cannot land as it is.
	Obstacle string `json:"obstacle,omitzero"`
	// NoPullRequest says why none can be opened.
	NoPullRequest string `json:"no_pull_request,omitzero"`
}
