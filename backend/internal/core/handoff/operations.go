package handoff

import (
	"context"
	"errors"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/rpc"
	"runboard/backend/store"
)

// Register serves the operations on conversations, and those that change a card's worktree.
func (h *Handoff) Register(r *rpc.Router) {
	w := h.Projects
	workspace.Handle(w, r, api.ListAgents, h.choices)
	workspace.Handle(w, r, api.StartAgent, byOwner(h.Start))
	workspace.Handle(w, r, api.ListCardAgents, h.states)
	workspace.Handle(w, r, api.ListConversations, h.conversations)
	rpc.Handle(r, api.ReadTranscript, func(_ context.Context, in api.TranscriptInput) (api.Transcript, error) {
		return h.DB.Transcript(in)
	})
	workspace.Handle(w, r, api.ReplyToAgent, h.reply)
	workspace.Handle(w, r, api.WithdrawMessage, h.withdrawMessage)
	workspace.Handle(w, r, api.SetAgentOption, h.setOption)
	workspace.Handle(w, r, api.ListAgentDefaults, h.listDefaults)
	workspace.Handle(w, r, api.SetAgentDefault, h.setDefault)
	workspace.Handle(w, r, api.AttachImage, h.attach)
	workspace.Handle(w, r, api.ReadImage, h.image)
	workspace.Handle(w, r, api.InterruptAgent, h.interruptTurn)
	workspace.Handle(w, r, api.StopAgent, h.stopAgent)
	workspace.Handle(w, r, api.ReconnectAgent, h.reconnect)
	workspace.Handle(w, r, api.CreateWorktree, byOwner(h.CreateWorktree))
	workspace.Handle(w, r, api.UpdateWorktree, byOwner(h.UpdateWorktree))
	workspace.Handle(w, r, api.RemoveWorktree, byOwner(h.RemoveWorktree))
}

func byOwner[In, Out any](do func(context.Context, api.Actor, *workspace.Project, In) (Out, error)) func(context.Context, *workspace.Project, In) (Out, error) {
	return func(ctx context.Context, project *workspace.Project, in In) (Out, error) {
		return do(ctx, rpc.Who(ctx), project, in)
	}
}

func (c *conversation) standing() api.AgentState {
	state := c.snapshot().State
	if len(c.requests()) > 0 || state == api.AgentFinished && c.asking.Load() {
		return api.AgentNeedsYou
	}
	return state
}

func (c *conversation) view() api.Conversation {
	record := c.snapshot()
	_, digest := c.Doors.Servers(c.project)
	record.InTurn = midTurn(record.State)
	record.State, record.ServersChanged = c.standing(), record.Servers != "" && record.Servers != digest
	return record.Conversation
}

// atRest is the state of a conversation with no process, whose record may be from before a crash.
func atRest(state api.AgentState) api.AgentState {
	if midTurn(state) {
		return api.AgentStopped
	}
	return state
}

func (h *Handoff) states(_ context.Context, project *workspace.Project, _ api.ProjectRef) (map[string]api.CardAgent, error) {
	live := h.liveIn(project.Root)
	latest, err := h.DB.LatestConversations(project.Root)
	states := map[string]api.CardAgent{}
	for _, c := range latest {
		states[c.Card] = api.CardAgent{Agent: c.Agent, State: atRest(c.State)}
	}
	awaiting, awaitingErr := h.DB.AwaitingConversations(project.Root)
	for _, record := range awaiting {
		if h.liveOn(project, record.Card) == nil && h.waitsForAnswer(project, record) {
			states[record.Card] = api.CardAgent{Agent: record.Agent, State: api.AgentNeedsYou}
		}
	}
	for _, c := range live {
		states[c.caller.Card] = api.CardAgent{Agent: c.caller.Name, State: c.standing()}
	}
	return states, errors.Join(err, awaitingErr)
}

func (h *Handoff) conversations(_ context.Context, project *workspace.Project, in api.CardRef) (list []api.Conversation, _ error) {
	before := h.liveOn(project, in.Card)
	records, err := h.DB.Conversations(project.Root, in.Card)
	candidates := []*conversation{h.liveOn(project, in.Card), before}
	for i, record := range records {
		if at := slices.IndexFunc(candidates, func(c *conversation) bool { return c != nil && c.snapshot().ID == record.ID }); at >= 0 {
			list = append(list, candidates[at].view())
			continue
		}
		record.State, record.Live = atRest(record.State), false
		record.Resumable = record.Resumable && record.Dir == h.Index.RootFor(project, in.Card)
		if i > 0 || !record.Resumable || record.State == api.AgentStopped {
			setQueueAside(&record)
		}
		if i > 0 {
			record.Options, record.Commands = nil, nil
		}
		if i == 0 && h.waitsForAnswer(project, record) {
			record.State = api.AgentNeedsYou
		}
		list = append(list, record.Conversation)
	}
	return list, err
}

func (h *Handoff) latest(project *workspace.Project, card string) (store.Conversation, error) {
	records, err := h.DB.Conversations(project.Root, card)
	if err != nil {
		return store.Conversation{}, err
	}
	if len(records) == 0 {
		return store.Conversation{}, api.Errorf(api.CodeNotFound, "No agent has been started on %.80q.", card)
	}
	record := records[0]
	if !record.Live && record.State == api.AgentStopped {
		setQueueAside(&record)
	}
	return record, nil
}

func (h *Handoff) reply(_ context.Context, project *workspace.Project, in api.ReplyInput) (none api.None, _ error) {
	text := h.Masker.String(strings.TrimSpace(in.Text))
	if text == "" || len(text) > maxText {
		return none, api.Errorf(api.CodeInvalid, "A message must have some text, and 64 KiB at most.")
	}
	defer h.lock(project, in.Card)()
	if c := h.liveOn(project, in.Card); c != nil {
		if taken, err := c.enqueue(text); taken || err != nil {
			return none, err
		}
		<-c.ended
	}
	record, err := h.latest(project, in.Card)
	if err != nil {
		return none, err
	}
	record.Queued = append(record.Queued, text)
	return none, h.resume(project, record, api.Message{})
}

func (h *Handoff) interruptTurn(_ context.Context, project *workspace.Project, in api.CardRef) (api.None, error) {
	if c := h.liveOn(project, in.Card); c != nil {
		c.interrupt()
	}
	return api.None{}, nil
}

func (h *Handoff) stopAgent(ctx context.Context, project *workspace.Project, in api.CardRef) (none api.None, _ error) {
	defer h.lock(project, in.Card)()
	if c := h.liveOn(project, in.Card); c != nil {
		c.stop(stoppedBy{rpc.Who(ctx)})
		return none, nil
	}
	record, err := h.latest(project, in.Card)
	if err != nil {
		return none, err
	}
	// It has no process, but the app's next start might resume it, and a reply would take its queue along.
	record.Live, record.State, record.Note = false, atRest(record.State), ""
	setQueueAside(&record)
	return none, h.write(record)
}

func (h *Handoff) reconnect(_ context.Context, project *workspace.Project, in api.CardRef) (none api.None, _ error) {
	defer h.lock(project, in.Card)()
	if err := h.refuseMidTurn(project, in.Card); err != nil {
		return none, err
	}
	if c := h.liveOn(project, in.Card); c != nil && c.snapshot().Resumable {
		c.stop(errResting)
	}
	record, err := h.latest(project, in.Card)
	if err != nil {
		return none, err
	}
	return none, h.resume(project, record, api.Message{})
}
