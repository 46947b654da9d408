// Package presence knows what the agents in the owner's terminals are doing, from the reports of their hooks.
//
// It keeps nothing on disk: after a restart, an agent shows again with its next report.
// An agent that is killed reports nothing, so its process is watched.
package presence

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/internal/hooks"
	"runboard/backend/internal/proctable"
	"runboard/backend/rpc"
	"runboard/backend/secrets"
	"runboard/backend/trust"
)

const (
	// maxSessions bounds what a faulty caller can make the app hold. The oldest goes first.
	maxSessions   = 200
	watchInterval = 2 * time.Second
)

// Parts are what presence works with.
type Parts struct {
	Bus      *events.Bus
	Projects *workspace.Workspace
	Boards   *kanban.Kanban
	Gate     *gate.Gate
	Index    *worktrees.Index
	Masker   *secrets.Masker
	Quitting <-chan struct{}
}

type session struct {
	api.TerminalAgent
	// process is the agent's own, or the zero value if it could not be found.
	process proctable.Identity
	// claimed is the card that it holds.
	claimed   string
	turnBegan time.Time
}

type presence struct {
	Parts
	mu       sync.Mutex
	sessions []*session
	watching bool
}

// Register serves the operations.
func Register(r *rpc.Router, parts Parts) {
	p := &presence{Parts: parts}
	rpc.Handle(r, api.ListTerminalAgents, p.list)
	workspace.Handle(parts.Projects, r, api.ReportAgent, p.report)
}

func (p *presence) list(context.Context, api.None) (agents []api.TerminalAgent, _ error) {
	requests, roots := p.Gate.Pending(), p.Projects.Roots()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sessions {
		agent := s.TerminalAgent
		at := slices.IndexFunc(requests, func(r api.Request) bool { return r.Waiting && made(agent, r.Cwd, r.Client, r.Card) })
		if at >= 0 && agent.State != api.TerminalWaiting {
			agent.State, agent.Request, agent.Since = api.TerminalWaiting, requests[at].ID, requests[at].CreatedAt
		}
		if slices.Contains(roots, agent.Project) {
			agents = append(agents, agent)
		}
	}
	return agents, nil
}

// made reports whether a run or a request is the agent's. An agent that was started from a card may have the same name.
func made(agent api.TerminalAgent, dir, client, card string) bool {
	return dir == agent.Dir && client == agent.Name && (agent.Card == "" || strings.EqualFold(card, agent.Card))
}

func (p *presence) report(ctx context.Context, project *workspace.Project, report api.AgentReport) (api.TerminalAgent, error) {
	if hooks.Title(report.Agent) == "" || report.Session == "" {
		return api.TerminalAgent{}, api.Errorf(api.CodeInvalid, "A report needs a session, and an agent that has hooks.")
	}
	claimed := p.claimedCard(project, report)

	p.mu.Lock()
	s, isNew := p.sessionOf(ctx, project, report)
	before := s.TerminalAgent
	s.Dir = report.Dir
	// Its claim may be older than this run of the app. That can be told only while it is the one agent of its kind.
	rival := func(other *session) bool { return other != s && other.Project == s.Project && other.Agent == s.Agent }
	if isNew && !slices.ContainsFunc(p.sessions, rival) {
		if held := p.heldCards(project, report.Agent); len(held) == 1 {
			s.claimed = held[0]
		}
	}
	if claimed != "" || report.Claim == "" && strings.EqualFold(report.Card, s.claimed) {
		s.claimed = claimed
	}
	if !p.isOpenAndClaimed(project, s.claimed) {
		s.claimed = ""
	}
	s.Card = cmp.Or(p.cardOfTree(project, s.Dir), s.claimed)
	s.take(report.Activity, fmt.Sprintf("%.200s", p.Masker.String(report.Asks)))
	if report.Activity == api.ActivityClosed {
		p.sessions = slices.DeleteFunc(p.sessions, func(other *session) bool { return other == s })
	}
	agent, turnBegan := s.TerminalAgent, s.turnBegan
	p.mu.Unlock()

	if isNew || agent != before || report.Activity == api.ActivityClosed {
		p.Bus.Changed("", api.TopicTerminals)
	}
	if agent.State == api.TerminalWaiting && before.State != api.TerminalWaiting {
		p.Bus.Publish(api.Event{Type: api.EventAgentWaits, Project: agent.Project, Agent: &agent})
	}
	if report.Activity == api.ActivityInterrupted {
		p.stopTurn(agent, turnBegan)
	}
	return agent, nil
}

// take moves the session to the state that an activity shows.
func (s *session) take(activity api.AgentActivity, asks string) {
	state := s.State
	switch activity {
	case api.ActivityTurnBegan:
		state, s.turnBegan = api.TerminalWorking, time.Now()
	case api.ActivityWorking:
		state = api.TerminalWorking
	case api.ActivityAsking:
		state = api.TerminalWaiting
	case api.ActivityTurnEnded, api.ActivityInterrupted, api.ActivityClosed:
		state = api.TerminalIdle
	case api.ActivityOpened:
		// Agents also report this in the middle of a turn, after they have shortened the conversation.
	}
	// A reminder of the same question is vaguer than the question, so the first wording stays.
	if state != s.State {
		s.State, s.Asks, s.Since = state, asks, time.Now().UTC()
	}
}

// sessionOf finds or adds the session of a report. It needs mu.
func (p *presence) sessionOf(ctx context.Context, project *workspace.Project, report api.AgentReport) (_ *session, isNew bool) {
	id := trust.Hash(project.Root, report.Agent, report.Session)[:12]
	if at := slices.IndexFunc(p.sessions, func(s *session) bool { return s.ID == id }); at >= 0 {
		return p.sessions[at], false
	}
	p.dropEnded()
	if len(p.sessions) >= maxSessions {
		p.sessions = p.sessions[1:]
	}
	s := &session{process: agentProcess(rpc.Who(ctx).PID), turnBegan: time.Now(), TerminalAgent: api.TerminalAgent{
		ID: id, Project: project.Root, Agent: report.Agent, Name: hooks.Title(report.Agent), State: api.TerminalIdle, Since: time.Now().UTC(),
	}}
	taken := func(other *session) bool { return other.Project == s.Project && other.Name == s.Name }
	for number := 2; slices.ContainsFunc(p.sessions, taken); number++ {
		s.Name = fmt.Sprint(hooks.Title(report.Agent), " ", number)
	}
	p.sessions = append(p.sessions, s)
	if !p.watching {
		p.watching = true
		go p.watch()
	}
	return s, true
}

// claimedCard gives the key of the card that a report claims, if the claim succeeded.
func (p *presence) claimedCard(project *workspace.Project, report api.AgentReport) string {
	if report.Card == "" || report.Claim == "" {
		return ""
	}
	_, card, err := p.Boards.Card(project, report.Card)
	if err != nil || !strings.EqualFold(strings.TrimPrefix(card.Assignee, "@"), strings.TrimPrefix(strings.TrimSpace(report.Claim), "@")) {
		return ""
	}
	return card.Key
}

func (p *presence) cardOfTree(project *workspace.Project, dir string) string {
	card := p.Index.CardAt(project, dir)
	if card == "" {
		return ""
	}
	if _, err := p.Boards.CardValues(project, card); err != nil {
		return ""
	}
	return card
}

// heldCards gives the unfinished cards that are claimed under a name of an agent's kind, and have no worktree of their own.
func (p *presence) heldCards(project *workspace.Project, agent string) []string {
	board, err := p.Boards.Of(project)
	if err != nil {
		return nil
	}
	held := board.ClaimedBy(func(name string) bool {
		return strings.HasPrefix(strings.ToLower(strings.TrimPrefix(name, "@")), agent)
	})
	return slices.DeleteFunc(held, func(card string) bool { return p.Index.Of(project, card).Dir != "" })
}

// isOpenAndClaimed is false once a card is done, released or deleted. The gate would refuse a line for a card that is gone.
func (p *presence) isOpenAndClaimed(project *workspace.Project, card string) bool {
	board, err := p.Boards.Of(project)
	return card != "" && err == nil && slices.Contains(board.ClaimedBy(func(name string) bool { return name != "" }), card)
}

// stopTurn ends what an interrupted turn left at the gate. A server from an earlier turn goes on.
func (p *presence) stopTurn(agent api.TerminalAgent, began time.Time) {
	var runIDs []string
	for _, request := range p.Gate.Pending() {
		if made(agent, request.Cwd, request.Client, request.Card) {
			runIDs = append(runIDs, request.RunID)
		}
	}
	for _, run := range p.Gate.OpenRuns() {
		if made(agent, run.Cwd, run.Client, run.Card) && !run.Service && !run.CreatedAt.Before(began) {
			runIDs = append(runIDs, run.RunID)
		}
	}
	// The hook has only seconds, and a run may take longer than that to end.
	for _, runID := range runIDs {
		go p.Gate.Stop(context.Background(), runID, actor.App)
	}
}
