package api

// DependencyState says whether a card that another waits for is finished, and if not, why.
type DependencyState string

// The states. Every state but DependencyMet blocks the card that waits.
const (
	// DependencyMet is for work that has landed, or for a card without a worktree that is done.
	DependencyMet DependencyState = "met"
	// DependencyOpen is for a card that is not done.
	DependencyOpen DependencyState = "open"
	// DependencyUnlanded is for a card that is in the done column, while its worktree's work has not landed.
	DependencyUnlanded DependencyState = "unlanded"
	// DependencyMissing is for a name that no card has.
	DependencyMissing DependencyState = "missing"
	// DependencyDeleted is for a card that the owner deleted, and can restore.
	DependencyDeleted DependencyState = "deleted"
)

// Dependency is one card that another waits for.
type Dependency struct {
	// Card is its key, or the name as it is written if it is not on the board.
	Card  string          `json:"card"`
	Title string          `json:"title,omitzero"`
	State DependencyState `json:"state"`
}
