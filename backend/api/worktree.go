package api

// Operations on the git worktrees that cards can have.
var (
	// ListWorktrees answers them by card key.
	ListWorktrees  = query[ProjectRef, map[string]Worktree]("worktrees.list", TopicWorktrees)
	CreateWorktree = command[CreateWorktreeInput, Worktree]("worktrees.create")
	GetCardDiff    = ownerQuery[CardRef, CardDiff]("worktrees.diff", TopicWorktrees, TopicConversations, TopicChecks, TopicRuns)
	MergeWorktree  = command[MergeInput, Merge]("worktrees.merge")
	RemoveWorktree = command[RemoveWorktreeInput, Removal]("worktrees.remove")
)

// TopicWorktrees covers the worktrees and their diffs.
const TopicWorktrees Topic = "worktrees"

// Worktree is a card's own checkout.
type Worktree struct {
	Card   string `json:"card"`
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	// Base is the branch that it started from, and merges into.
	Base string `json:"base"`
	// Unprepared is set until it has its submodules and included files, and its set-up has started.
	Unprepared bool `json:"unprepared,omitzero"`
	// Setup names the action that prepares it, and SetupRun is its latest run.
	Setup    string `json:"setup,omitzero"`
	SetupRun string `json:"setup_run,omitzero"`
	// Merged is set while all of its work has landed. New work clears it.
	Merged bool `json:"merged,omitzero"`
	// LandedAt is the commit that its last landing left it at.
	LandedAt string `json:"landed_at,omitzero"`
	// Warning says which of its submodules or included files it did not get.
	Warning string `json:"warning,omitzero"`
}

// CreateWorktreeInput gives a card a worktree.
type CreateWorktreeInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	// Setup names the action that prepares it. By default that is the project's install action, and with NoSetup none.
	Setup   string `json:"setup,omitzero"`
	NoSetup bool   `json:"no_setup,omitzero"`
	// Base is the branch that it starts from. By default that is the branch of the project's root.
	Base string `json:"base,omitzero"`
}

// CardDiff is all that a worktree holds and its base does not: committed, uncommitted and untracked.
type CardDiff struct {
	// Tree identifies the files as they were compared.
	Tree string `json:"tree"`
	// Files are the first of Total.
	Files []FileChange `json:"files"`
	Total int          `json:"total"`
	// Missing are the required checks that have no fresh pass.
	Missing []Check `json:"missing"`
}

// FileChange is one file of a diff.
type FileChange struct {
	Path string `json:"path"`
	// Status is added, deleted or modified.
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitzero"`
	// Patch is empty when it is too large to show.
	Patch string `json:"patch,omitzero"`
}

// MergeInput merges a card's worktree. With Tree set, it is refused if the files are no longer those.
type MergeInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Tree    string `json:"tree,omitzero"`
}

// Merge is the outcome of a merge. When Merged is false, nothing was changed and Reason says why.
type Merge struct {
	Merged bool   `json:"merged"`
	Reason string `json:"reason,omitzero"`
	// Conflict is set when both sides changed Files. Otherwise Files are those in the way.
	Conflict bool     `json:"conflict,omitzero"`
	Files    []string `json:"files"`
	Missing  []Check  `json:"missing"`
}

// RemoveWorktreeInput removes a card's worktree.
type RemoveWorktreeInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	// Discard is the Confirm of an earlier answer, and agrees to lose the files that it listed.
	Discard string `json:"discard,omitzero"`
}

// Removal is the outcome. When Removed is false, Files would be lost and Confirm agrees to that.
type Removal struct {
	Removed bool     `json:"removed"`
	Files   []string `json:"files"`
	Confirm string   `json:"confirm,omitzero"`
	// KeptBranch names the branch if it stays, because it has commits that are not merged.
	KeptBranch string `json:"kept_branch,omitzero"`
}
