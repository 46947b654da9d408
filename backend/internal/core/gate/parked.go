package gate

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
	"runboard/backend/store"
)

// parkedCall is the subject of a call's request in the inbox. Equal calls share one.
type parkedCall struct {
	// call is the first caller's.
	call judge.Call
	// redeeming lets one of many waiters run the guards and spend the grant.
	redeeming sync.Mutex
	// run is set before the request counts as spent.
	run atomic.Pointer[runner.Run]

	// cards, longestTimeout and terminals are what the callers asked for. The gate's admission lock guards them.
	cards          []string
	longestTimeout time.Duration
	terminals      []*runner.Terminal
}

// parkedCallOf gives nil for a request that is a question and no call.
func parkedCallOf(request *inbox.Request) *parkedCall {
	parked, _ := request.Subject.(*parkedCall)
	return parked
}

// alsoFor makes the request's one run serve a further caller too.
func (p *parkedCall) alsoFor(call clearedCall) {
	p.longestTimeout = max(p.longestTimeout, call.plan.Timeout)
	p.terminals = withTerminalOf(call, p.terminals)
	if call.Card != "" && !slices.Contains(p.cards, call.Card) {
		p.cards = append(p.cards, call.Card)
	}
}

// park puts a call in the inbox, or joins the request of an equal one. It needs the admission lock.
func (g *Gate) park(call clearedCall) (*place, error) {
	stored, err := api.Marshal(call.Call)
	if err != nil {
		return nil, err
	}
	request, err := g.parts.Inbox.Park(inbox.Question{
		Key: call.plan.Key, Shown: show(call.Call, call.plan), Stored: string(stored), Subject: &parkedCall{call: call.Call},
	})
	if err != nil {
		return nil, err
	}
	parkedCallOf(request).alsoFor(call)
	return joinRequest(request), nil
}

// show is a call as the owner's dialog has it.
func show(call judge.Call, plan *judge.Plan) api.Request {
	shown := api.Request{
		Project: call.Project, Cwd: call.Root, Kind: call.Kind, Client: call.Caller.String(), Card: call.Card, Action: call.Action,
		Tool: plan.Tool, Arguments: plan.Arguments, Inputs: plan.Inputs, Reason: call.Reason, Verdict: plan.Verdict, Always: plan.Always,
		Edits: plan.Edits, Needs: plan.Needs, Need: confinement.Names(plan.Needs),
	}
	if plan.Tool == "" {
		shown.Command = plan.Command
	}
	return shown
}

// reviveCall reads a parked call back after a restart. A question has ended with its asker, and gives nil.
func reviveCall(request store.Request) (any, error) {
	shown := request.Shown
	if request.Call == "" || shown.Kind == api.CallPermission {
		return nil, nil
	}
	// What the stored call lacks is taken from what was shown. Version 0.1.0 stored no caller but its
	// name, and a call that held a secret is stored empty, so that it no longer matches its key.
	call := judge.Call{Kind: api.CallCommand, Project: shown.Project, Root: shown.Cwd}
	if err := api.Unmarshal([]byte(request.Call), &call); err != nil {
		return nil, err
	}
	call.Caller = cmp.Or(call.Caller, actor.Agent(shown.Client))
	return &parkedCall{call: call, cards: slices.DeleteFunc([]string{call.Card}, func(card string) bool { return card == "" })}, nil
}
