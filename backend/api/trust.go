package api

// Operations on changes that were made outside the app.
var (
	GetReview = query[ReviewInput, Review]("trust.review", TopicTrust)
	// AcceptChanges is refused as a conflict if one of them is no longer what was shown.
	AcceptChanges = command[ChangeRefs, Review]("trust.accept")
	// DeclineChanges sets changes aside by their content. They can still be accepted later.
	DeclineChanges = command[ChangeRefs, Review]("trust.decline")
)

// ReviewInput asks what waits in a project.
type ReviewInput struct {
	Project string `json:"project"`
	// Reread reads every file again first, without waiting for the watchers.
	Reread bool `json:"reread,omitzero"`
}

// Review is everything that waits for acceptance in a project.
type Review struct {
	Changes  []Change  `json:"changes"`
	Problems []Problem `json:"problems"`
	// Declined are the changes that the files still hold and the owner has set aside. They are not among Changes.
	Declined []Change `json:"declined,omitzero"`
}

// EntryKind is a kind of thing that needs acceptance.
type EntryKind string

// The kinds.
const (
	EntryRule   EntryKind = "rule"
	EntryAction EntryKind = "action"
	EntryColumn EntryKind = "column"
	EntryServer EntryKind = "server"
	EntryGuard  EntryKind = "guard"
)

// Change is one outside change that could widen what happens.
type Change struct {
	// ID is derived from the content, so it names exactly what was shown.
	ID   string    `json:"id"`
	Kind EntryKind `json:"kind"`
	File string    `json:"file"`
	// Summary is a short sentence, such as "Allow npm test".
	Summary string `json:"summary"`
	// Before and After are the entry as text; one is empty for an addition or a removal.
	Before string `json:"before"`
	After  string `json:"after"`
}

// ChangeRefs names changes of one project.
type ChangeRefs struct {
	Project string   `json:"project"`
	IDs     []string `json:"ids"`
}
