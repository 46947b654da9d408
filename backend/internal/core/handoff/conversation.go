package handoff

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

// idleLifetime is how long an agent that can resume is kept running with nothing to do.
const idleLifetime = 30 * time.Minute

var (
	errQuit = errors.New("Runboard quit.")
	// errResting ends a process and leaves the conversation as it stands.
	errResting = errors.New("resting")
)

// stoppedBy is the owner's stop.
type stoppedBy struct{ owner api.Actor }

func (by stoppedBy) Error() string { return "Stopped by " + by.owner.String() + "." }

// outcome is a state with the words that explain it, if any.
type outcome struct {
	state   api.AgentState
	problem string
}

// conversation is one process of an agent on a card. It is the agent's Host.
type conversation struct {
	*Handoff
	project   *workspace.Project
	caller    Caller
	path      string
	setupRun  string
	startedBy api.Actor
	// before is how the conversation stood when this process took it up. A new one has no state here.
	before outcome
	// denied is set when a permission request was refused in this turn.
	denied atomic.Bool
	// nudges counts how often it was told to go on since the owner last wrote. Only the goroutine that plays the turns uses it.
	nudges    int
	questions questionWatch
	// asking is set while the card has a question that the owner has not answered.
	asking     atomic.Bool
	transcript *transcript
	terminals  terminals
	unasked    unasked
	// running is set once the agent has its session and the owner's choices.
	running atomic.Pointer[agent.Agent]

	life   context.Context
	cancel context.CancelCauseFunc
	ended  chan struct{}
	wake   chan struct{}

	state  sync.Mutex
	record store.Conversation
	// idle is how it stands when it has nothing to do: as its last turn left it.
	idle outcome
	// turn ends when the owner interrupts, or the turn is over.
	turn    context.Context
	endTurn context.CancelFunc
}

func (h *Handoff) newConversation(project *workspace.Project, record store.Conversation, path string) (*conversation, error) {
	transcript, err := openTranscript(h, record.Conversation)
	before := outcome{record.State, record.Error}
	idle := before
	if record.State == "" || midTurn(record.State) {
		idle = outcome{state: api.AgentStopped}
	}
	record.State, record.Error, record.Live = api.AgentStarting, "", true
	c := &conversation{
		Handoff: h, project: project, caller: Caller{record.Agent, record.Dir, record.Card}, path: path, transcript: transcript,
		record: record, before: before, idle: idle, ended: make(chan struct{}), wake: make(chan struct{}, 1),
	}
	c.life, c.cancel = context.WithCancelCause(context.Background())
	c.turn, c.endTurn = context.WithCancel(c.life)
	c.lookAtQuestions(func(edit func(*store.Conversation)) { edit(&c.record) })
	return c, err
}

// stored gives the record to save. While a resumed agent is starting, that keeps the state from before,
// so that another restart still knows of a failure or of a turn that was cut off. It needs the state lock.
func (c *conversation) stored() store.Conversation {
	record := c.record
	if record.State == api.AgentStarting && c.before.state != "" {
		record.State, record.Error = c.before.state, c.before.problem
	}
	return record
}

// begin records the conversation, and only then starts the agent. opening, if any, is its first prompt.
func (c *conversation) begin(opening api.Message) error {
	if opening.Kind == api.MessageBrief {
		c.record.Unheard = opening.Text
	}
	err := c.DB.Write(func(tx *store.Tx) error {
		return errors.Join(tx.PutConversation(c.stored()), tx.DropOldConversations(c.project.Root, c.caller.Card))
	})
	if err != nil {
		return err
	}
	id := idOf(c.project.Root, c.caller.Card)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.opened[c.project.Root] {
		return api.Errorf(api.CodeConflict, "The project is closing. Try again once it is open.")
	}
	c.live[id] = c
	c.Bus.Changed(c.project.Root, api.TopicConversations)
	go func() {
		c.finish(c.converse(opening))
		c.mu.Lock()
		delete(c.live, id)
		c.mu.Unlock()
		c.Bus.Changed(c.project.Root, api.TopicConversations)
		close(c.ended)
	}()
	return nil
}

func (c *conversation) stop(cause error) {
	c.cancel(cause)
	<-c.ended
}

func (c *conversation) snapshot() store.Conversation {
	c.state.Lock()
	defer c.state.Unlock()
	return c.record
}

// change saves an edit, which must replace the record's slices and not alter them.
func (c *conversation) change(edit func(*store.Conversation)) {
	c.state.Lock()
	defer c.state.Unlock()
	edit(&c.record)
	c.save(c.stored())
}

func (c *conversation) converse(opening api.Message) error {
	if opening.Kind == api.MessageBrief {
		c.transcript.add(opening)
	}
	if err := c.awaitSetup(); err != nil {
		return err
	}
	// The servers are read first, so that their tokens are known, and kept out of the environment.
	servers, digest := c.Doors.Servers(c.project)
	preset := agent.ForCommand(c.snapshot().Argv)
	if name, file := c.Doors.Unaccepted(c.project, c.caller.Dir, preset.ServerFiles); name != "" {
		return api.Errorf(api.CodeRefused, "%s would start the server %q from %s by itself, and you have not accepted it. Review it with `runboard trust`, or take it out of that file.", preset.Title, name, file)
	}
	spec := agent.Spec{
		Preset: preset, Label: c.caller.Name + " on card " + c.caller.Card, Path: c.path, Project: c.project.Root, Dir: c.caller.Dir,
		LoginEnv: c.environment(c.project), Limits: agent.DefaultLimits, Mask: c.Masker.Writer, Servers: append([]string{builtIn}, servers...),
		Route:   agent.ShellRoute{Program: c.Bridge, Data: c.Data, Card: c.caller.Card, AskEdits: c.editsUnasked()},
		Offered: c.offered,
	}
	c.unasked.begin(spec)
	if err := c.Supervisor.PostWarden(c.Worker); err != nil {
		return api.Errorf(api.CodeUnavailable, "%s was not started, because nothing would end it if Runboard crashed: %v.", preset.Title, err)
	}
	running, err := agent.Start(c.life, c.Supervisor, spec, c)
	if err != nil {
		return err
	}
	defer running.Stop()
	abilities, err := running.Greet()
	if err != nil {
		return err
	}
	forwarded, release := c.forward(servers, spec.ServerNames(), digest, abilities.HTTP)
	defer release()
	session, err := running.Open(c.snapshot().Session, forwarded)
	if err != nil {
		return err
	}
	c.applyChoices(running)
	gated := running.ShellIsGated()
	if spec.GatesShell() && !gated {
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: preset.Title + " did not take Runboard's hook, so its own shell does not go through the gate. Update its adapter."})
	}
	if opening.Kind == api.MessageBrief {
		c.claim()
	}
	c.change(func(r *store.Conversation) {
		r.Session, r.Began, r.Resumable, r.ShellGated, r.TakesImages = session, true, abilities.Resume, gated, abilities.Images
	})
	go c.relayAnswers()
	for running.Err() == nil {
		if turn, prompt, ok := c.nextTurn(opening); ok {
			c.Feeds.TurnBegan.Publish(feed.TurnBegan{Project: c.project, Card: c.caller.Card})
			opening = c.play(turn, running, prompt)
			continue
		}
		select {
		case <-c.wake:
		case <-running.Done():
		case <-time.After(idleLifetime):
			if abilities.Resume && !c.Waiting() && !c.asking.Load() && c.rest() {
				return errResting
			}
		}
	}
	return running.Err()
}

const maxError = 4000

// finish runs once the agent's processes are gone.
func (c *conversation) finish(cause error) {
	if c.life.Err() != nil {
		cause = context.Cause(c.life)
	} else if c.quitting() {
		cause = errQuit
	}
	c.cancel(cause)
	c.stopRuns(c.openWork())
	c.endEdits()
	c.stopWatching()
	_, stopped := errors.AsType[stoppedBy](cause)
	quit, before := errors.Is(cause, errQuit), c.snapshot().State
	state, problem := before, c.snapshot().Error
	switch {
	case quit:
	case stopped || errors.Is(cause, errResting) || errors.Is(cause, agent.ErrLeft):
		if midTurn(before) {
			state = api.AgentStopped
		}
		if stopped {
			c.transcript.add(api.Message{Kind: api.MessageNote, Text: cause.Error()})
		}
	default:
		state, problem = api.AgentFailed, c.clip(cause.Error(), maxError)
		c.transcript.add(api.Message{Kind: api.MessageError, Text: problem})
	}
	c.transcript.close()
	c.change(func(r *store.Conversation) {
		r.State, r.Error, r.Live = state, problem, quit
		r.Resumable = r.Resumable && !errors.Is(cause, agent.ErrForgotten)
		if state != before && !errors.Is(cause, errResting) {
			r.Cause = causeOf(cause)
		}
		if stopped {
			setQueueAside(r)
			r.Note = ""
		}
	})
	if midTurn(before) && !quit {
		c.announceTurnEnded(state)
	}
}
