package api

import "time"

// Operations by which the owner reviews a card's work. A "tree" here is the id of a git tree, which names all files as they were at one moment.
var (
	// GetWork answers what a card has changed. No event follows an edit on disk, so a screen also watches GetWorkStamp.
	GetWork = ownerQuery[WorkInput, Work]("work.get", TopicWork, TopicWorktrees)
	// GetWorkStamp is cheap, and answers another text once a card's files have changed.
	GetWorkStamp = ownerQuery[CardRef, string]("work.stamp", TopicRuns, TopicConversations)
	// GetWorkContent answers one side of a changed file in full.
	GetWorkContent = ownerQuery[WorkContentInput, WorkContent]("work.content", noTopic)
	// GetWorkNotes answers the owner's viewed marks and comments.
	GetWorkNotes = ownerQuery[WorkView, WorkNotes]("work.notes", TopicComments)

	MarkViewed = command[MarkViewedInput, None]("work.markViewed")
	// MarkSeen makes a tree the start of "since my last look".
	MarkSeen = command[WorkView, None]("work.markSeen")
	// RevertWork is refused as a conflict if the file is no longer as it was shown.
	RevertWork = command[RevertWorkInput, None]("work.revert")
	// UndoRevert takes back a card's latest revert, unless the file has changed since.
	UndoRevert = command[CardRef, None]("work.undoRevert")
	// CommitWork commits a card's uncommitted files as they were shown, and answers the commit.
	CommitWork = command[CommitWorkInput, string]("work.commit")

	AddComment    = command[AddCommentInput, Comment]("comments.add")
	EditComment   = command[EditCommentInput, None]("comments.edit")
	DeleteComment = command[CommentRef, None]("comments.delete")
	// RequestChanges sends all of a card's draft comments as one message.
	RequestChanges = command[RequestChangesInput, ChangesRequested]("comments.send")
)

// The topics of a review.
const (
	TopicWork     Topic = "work"
	TopicComments Topic = "comments"
)

// WorkInput names a card. With SinceLook, its files are compared with what the owner last saw.
type WorkInput struct {
	Project   string `json:"project"`
	Card      string `json:"card"`
	SinceLook bool   `json:"since_look,omitzero"`
}

// Work is the difference between two trees of a card.
type Work struct {
	// From is the earlier tree, and To has the files as they are. Both are empty if there is nothing to compare, and Note says why.
	From string `json:"from"`
	To   string `json:"to"`
	// Stamp is what GetWorkStamp answered just before the files were read.
	Stamp string `json:"stamp"`
	// Dir is the folder that the files' paths start from.
	Dir string `json:"dir"`
	// Files are the first of Total.
	Files []WorkFile `json:"files"`
	Total int        `json:"total"`
	// WholeTotal counts the files of the whole change, and NewFiles those that changed since the last look.
	WholeTotal int `json:"whole_total"`
	NewFiles   int `json:"new_files"`
	// LookedAt is when the owner last looked, if that can still be compared with.
	LookedAt time.Time `json:"looked_at,omitzero"`
	// Uncommitted counts the files that CommitWork would commit.
	Uncommitted int `json:"uncommitted"`
	// ClaimedAt is set for a card without a worktree, and FinishedAt once that card is done.
	ClaimedAt  time.Time `json:"claimed_at,omitzero"`
	FinishedAt time.Time `json:"finished_at,omitzero"`
	// Others are the cards that were worked on in the same folder in that time.
	Others []Neighbour `json:"others"`
	// Reverted is the file that UndoRevert would put back.
	Reverted string `json:"reverted,omitzero"`
	// Note is something that the reader must know to judge the comparison.
	Note string `json:"note,omitzero"`
}

// Neighbour is another card whose work went into the same folder.
type Neighbour struct {
	Card     string `json:"card"`
	Assignee string `json:"assignee,omitzero"`
}

// WorkFile is one changed file.
type WorkFile struct {
	Path string `json:"path"`
	// OldPath is set for a renamed file.
	OldPath string `json:"old_path,omitzero"`
	// Status is added, deleted, modified or renamed.
	Status string `json:"status"`
	// OldObject and Object are git's ids of the content before and after, and OldMode and Mode its file modes. A missing side has none.
	OldObject string `json:"old_object,omitzero"`
	Object    string `json:"object,omitzero"`
	OldMode   string `json:"old_mode,omitzero"`
	Mode      string `json:"mode,omitzero"`
	Added     int    `json:"added"`
	Removed   int    `json:"removed"`
	Binary    bool   `json:"binary,omitzero"`
	Generated bool   `json:"generated,omitzero"`
	// Hunks is a unified diff without its file header. It is empty if no line changed, or if it is too large to show.
	Hunks string `json:"hunks,omitzero"`
}

// WorkContentInput names one side of a changed file by its object. Image asks for bytes in place of text.
type WorkContentInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Object  string `json:"object"`
	Image   bool   `json:"image,omitzero"`
}

// WorkContent is a file's text, or an image as a data URL.
type WorkContent struct {
	Text  string `json:"text,omitzero"`
	Image string `json:"image,omitzero"`
	Bytes int    `json:"bytes"`
}

// WorkView names the comparison that the owner has on screen, by the trees of its Work.
type WorkView struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	From    string `json:"from,omitzero"`
	To      string `json:"to,omitzero"`
}

// WorkNotes is what the owner has noted on a card's work.
type WorkNotes struct {
	// Viewed gives, by path, the object that a file had when it was marked. For a deleted file that is empty.
	Viewed map[string]string `json:"viewed"`
	// Comments are placed on the lines of the view that was named.
	Comments []Comment `json:"comments"`
}

// MarkViewedInput sets or clears a file's mark.
type MarkViewedInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Path    string `json:"path"`
	Object  string `json:"object,omitzero"`
	Viewed  bool   `json:"viewed"`
}

// RevertWorkInput takes back one file of a view, or the Hunk with that number, counted from 1.
type RevertWorkInput struct {
	View WorkView `json:"view"`
	Path string   `json:"path"`
	Hunk int      `json:"hunk,omitzero"`
}

// CommitWorkInput commits the files of a view.
type CommitWorkInput struct {
	View    WorkView `json:"view"`
	Message string   `json:"message"`
}

// CommentState is how far a comment has come.
type CommentState string

// The states of a comment.
const (
	// CommentDraft has not been sent, and no agent sees it.
	CommentDraft CommentState = "draft"
	CommentOpen  CommentState = "open"
	// CommentAddressed was sent, and then its lines changed or the owner closed it.
	CommentAddressed CommentState = "addressed"
)

// Comment is the owner's remark on some lines, or, with no Path, on the work as a whole.
type Comment struct {
	ID    string       `json:"id"`
	Text  string       `json:"text"`
	State CommentState `json:"state"`
	// Path, Line and EndLine say where the lines are now. With Old, they count in the earlier of the two trees.
	Path    string `json:"path,omitzero"`
	Line    int    `json:"line,omitzero"`
	EndLine int    `json:"end_line,omitzero"`
	Old     bool   `json:"old,omitzero"`
	// Quote is the lines as they were when it was written, and Outdated is set if they have changed since.
	Quote    string `json:"quote,omitzero"`
	Outdated bool   `json:"outdated,omitzero"`
	// Closed is set if the owner marked it as addressed.
	Closed bool      `json:"closed,omitzero"`
	At     time.Time `json:"at"`
}

// AddCommentInput comments on lines of a view. With Old, they are lines of its earlier tree.
type AddCommentInput struct {
	View    WorkView `json:"view"`
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	EndLine int      `json:"end_line,omitzero"`
	Old     bool     `json:"old,omitzero"`
	Text    string   `json:"text"`
}

// EditCommentInput rewords a draft, closes a comment (State addressed), or makes it a draft again on the lines that it has in View.
type EditCommentInput struct {
	View  WorkView     `json:"view"`
	ID    string       `json:"id"`
	Text  string       `json:"text,omitzero"`
	State CommentState `json:"state,omitzero"`
}

// CommentRef names a comment.
type CommentRef struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	ID      string `json:"id"`
}

// RequestChangesInput sends the drafts, with a Summary if there is one. The view becomes the owner's last look.
type RequestChangesInput struct {
	View    WorkView `json:"view"`
	Summary string   `json:"summary,omitzero"`
}

// ChangesRequested is the outcome. Told is set if the card's agent was given the comments as a message. Any agent finds them in get_card.
type ChangesRequested struct {
	Comments int  `json:"comments"`
	Told     bool `json:"told"`
}
