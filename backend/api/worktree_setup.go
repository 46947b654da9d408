package api

// Operations that make a card's worktree ready for work, and keep it up to date.
var (
	GetWorktreeOptions = ownerQuery[WorktreeOptionsInput, WorktreeOptions]("worktrees.options", TopicWorktrees, TopicActions, TopicTrust)
	// IncludeInWorktrees adds files to the project's .worktreeinclude.
	IncludeInWorktrees = command[IncludeInput, None]("worktrees.include")
	// GetWorktreeBehind answers how many commits the base has that the card's worktree lacks.
	GetWorktreeBehind = ownerQuery[CardRef, int]("worktrees.behind", TopicWorktrees, TopicChecks)
	UpdateWorktree    = command[CardRef, WorktreeUpdate]("worktrees.update")
)

// WorktreeOptionsInput optionally names a folder of the checkout that the owner is in.
// Without it, that is the checkout from which they last opened the project.
type WorktreeOptionsInput struct {
	Project string `json:"project"`
	From    string `json:"from,omitzero"`
}

// WorktreeOptions are the choices for a new worktree.
type WorktreeOptions struct {
	// Base is the branch of the checkout that the owner is in. It is empty if that is on no branch.
	Base string `json:"base"`
	// Branches are the local ones, the latest first, without those of cards.
	Branches []string `json:"branches"`
	// Install names the action that runs by itself in a new worktree.
	Install string `json:"install,omitzero"`
	// InstallOffer is an action that could be Install, where the project has none.
	InstallOffer *Action `json:"install_offer,omitzero"`
	// IncludeOffer are ignored files of local settings, such as .env, that .worktreeinclude does not name.
	IncludeOffer []string `json:"include_offer"`
}

// IncludeInput names files from the project's root.
type IncludeInput struct {
	Project string   `json:"project"`
	Files   []string `json:"files"`
}

// WorktreeUpdate is the outcome of bringing a base's new commits into a worktree.
// When Updated is false, nothing was changed and Reason says why.
type WorktreeUpdate struct {
	// Updated is also set when the worktree lacked nothing.
	Updated bool   `json:"updated"`
	Commits int    `json:"commits"`
	Reason  string `json:"reason,omitzero"`
	// Files are those in conflict or in the way, or else those that changed.
	Files []string `json:"files"`
}
