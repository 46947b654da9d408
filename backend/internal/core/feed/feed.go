// Package feed carries the core's own events, by which one part hears of another
// without importing it. Screens have a stream of their own, in package events.
//
// An event is delivered before Publish returns, so a caller's next step already
// sees what the listeners made of it.
package feed

import (
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

// Feeds are all the kinds of event. The zero value is ready.
type Feeds struct {
	// RunChanged tells of a run that was queued, started or ended, once that is recorded. Listeners must not block.
	RunChanged Feed[store.Run]
	// FilesChanged tells what changed in a working tree while a confined run ran. After a crash it comes at the next start.
	FilesChanged Feed[FilesChanged]
	// CardsProgressed tells of cards that were claimed or finished, by whatever means. Listeners must not block.
	CardsProgressed Feed[CardsProgressed]
	// CardDeleted tells of a card that the owner deleted.
	CardDeleted Feed[CardDeleted]
	// QuestionAnswered tells of a card's question that the owner answered in the app.
	QuestionAnswered Feed[QuestionAnswered]
	// QuestionsChanged gives the root of a project whose open questions changed, by whatever means. Listeners must not block.
	QuestionsChanged Feed[string]
	// TurnBegan tells that an agent on a card is about to be given a prompt. The prompt waits for the listeners.
	TurnBegan Feed[TurnBegan]
	// TurnEnded tells that an agent on a card has come to the end of a turn, whatever the cause. Listeners must not block.
	TurnEnded Feed[TurnEnded]
	// Landed tells of a card whose work has reached its branch, or whose pull request was merged.
	// A crash can swallow this event and the two below, so read the landings at each start too.
	Landed Feed[Landing]
	// LandingFailed tells of each attempt that did not land. Its Failure has the log or the files.
	LandingFailed Feed[Landing]
	// LandingGivenUp tells of a landing that has gone to the inbox.
	LandingGivenUp Feed[Landing]
	// LandingChanged tells of every change to a landing, once that is recorded. Listeners must not block.
	LandingChanged Feed[Landing]
}

// FilesChanged is the event of Feeds.FilesChanged.
type FilesChanged struct {
	RunID string
	// Paths are relative to the working tree, and leave out git's data.
	Paths []string
}

// CardsProgressed is the event of Feeds.CardsProgressed.
type CardsProgressed struct {
	Project *workspace.Project
	// Taken are the keys of cards that have come to be assigned and not done, and Finished those that have come to be done.
	Taken, Finished []string
}

// CardDeleted is the event of Feeds.CardDeleted.
type CardDeleted struct {
	Project *workspace.Project
	Card    string
	By      api.Actor
}

// QuestionAnswered is the event of Feeds.QuestionAnswered.
type QuestionAnswered struct {
	Project        *workspace.Project
	Card, Question string
}

// TurnBegan is the event of Feeds.TurnBegan.
type TurnBegan struct {
	Project *workspace.Project
	Card    string
}

// TurnEnded is the event of Feeds.TurnEnded.
type TurnEnded struct {
	Project *workspace.Project
	Card    string
	// State is what the turn left the agent in.
	State api.AgentState
}

// Landing is the event of the feeds about landings.
type Landing struct {
	Project *workspace.Project
	Landing api.Landing
	// KeepWorktree is set for a landing that api.MergeWorktree asked for, whose caller expects to remove the worktree itself.
	KeepWorktree bool
}

// Feed hands events of one type to its listeners, in the order in which they subscribed.
type Feed[Event any] struct {
	mu        sync.Mutex
	listeners []*func(Event)
}

// Subscribe calls hear for each later event, until cancel is called.
func (f *Feed[Event]) Subscribe(hear func(Event)) (cancel func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listeners = append(slices.Clip(f.listeners), &hear)
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.listeners = slices.DeleteFunc(slices.Clone(f.listeners), func(other *func(Event)) bool { return other == &hear })
	}
}

// Publish calls the listeners on the caller's goroutine. Hold no lock that a listener might need.
func (f *Feed[Event]) Publish(event Event) {
	f.mu.Lock()
	listeners := f.listeners
	f.mu.Unlock()
	for _, hear := range listeners {
		(*hear)(event)
	}
}
