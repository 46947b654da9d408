package confinement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/netproxy"
)

// maxQuestions bounds how many hosts one run may ask about, so that it cannot flood the inbox.
const maxQuestions = 32

// question is a run's wish to reach one host. The answer holds for all of the run's connections there.
//
// It lasts as long as the run and not as long as a connection, since tools give up and
// try again, and the owner's dialog must not vanish and come back each time.
type question struct {
	// withdraw takes it out of the inbox.
	withdraw context.CancelFunc
	// settled closes once refusal is final. That is nil if the owner allowed it.
	settled chan struct{}
	refusal error
	// kept is set if the owner allowed it for good, and then counts only while that grant does.
	kept bool
}

// connect decides a connection that a run has asked the proxy for, and holds it while the owner is asked.
func (c *Confinement) connect(ctx context.Context, runID string, request netproxy.Request) error {
	run := c.runWith(runID)
	if run == nil {
		return errors.New("the run that asked has ended")
	}
	if request.Private.IsValid() && c.isOwnPort(request.Port) {
		return errors.New("a confined run never reaches Runboard's own ports")
	}
	need := needOf(request)
	if slices.Contains(run.Needs, need) || c.isKept(run.Record.Project, need) {
		return nil
	}
	asked, err := run.ask(need)
	if err != nil {
		return err
	}
	select {
	case <-asked.settled:
		return asked.refusal
	default:
	}
	defer run.Hold(need.Name)()
	select {
	case <-asked.settled:
		return asked.refusal
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// needOf names the grant that a connection takes. On this machine a grant is for one port, and elsewhere for all.
func needOf(request netproxy.Request) api.Need {
	literal, err := netip.ParseAddr(request.Host)
	switch {
	case request.Host == "localhost" && (!request.Private.IsValid() || isThisMachine(request.Private)), isThisMachine(literal):
		return api.Need{Kind: api.NeedPort, Name: fmt.Sprintf("localhost:%d", request.Port)}
	case err == nil:
		return api.Need{Kind: api.NeedHost, Name: literal.String()}
	case isThisMachine(request.Private):
		return api.Need{Kind: api.NeedAddress, Name: fmt.Sprintf("%s at localhost:%d", request.Host, request.Port)}
	case request.Private.IsValid():
		return api.Need{Kind: api.NeedAddress, Name: fmt.Sprintf("%s at %s", request.Host, request.Private)}
	}
	return api.Need{Kind: api.NeedHost, Name: request.Host}
}

// ask gives the run's question about a need, and puts it to the owner if it is new.
func (r *Run) ask(need api.Need) (*question, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := r.questions[need]; known != nil && !known.kept {
		return known, nil
	}
	if len(r.questions) >= maxQuestions {
		return nil, fmt.Errorf("this run has already asked about %d hosts, which is the limit", maxQuestions)
	}
	ctx, withdraw := context.WithCancel(r.ctx)
	asked := &question{withdraw: withdraw, settled: make(chan struct{})}
	r.questions[need] = asked
	go func() {
		defer withdraw()
		refusal := r.askOwner(ctx, need)
		kept := r.confinement.isKept(r.Record.Project, need)
		r.mu.Lock()
		defer r.mu.Unlock()
		asked.kept = kept
		if !kept {
			asked.refusal = refusal
		}
		close(asked.settled)
	}()
	return asked, nil
}

var whyItAsks = map[api.NeedKind]string{
	api.NeedHost:    "You have not allowed this host. Whatever the run can read, it could send there.",
	api.NeedPort:    "This is a server of your own, outside the sandbox, which may trust whoever reaches it.",
	api.NeedAddress: "The name is allowed, but leads into your own machine or network, where a service may trust whoever reaches it.",
}

// askOwner returns nil if the owner allows the need.
func (r *Run) askOwner(ctx context.Context, need api.Need) error {
	c, run, needs := r.confinement, r.Record, []api.Need{need}
	if c.isKept(run.Project, need) {
		return nil // It was kept just now, too late for settleQuestions to find this question.
	}
	reason := whyItAsks[need.Kind]
	answer, err := c.parts.Inbox.Ask(ctx, inbox.Question{Shown: api.Request{
		Project: run.Project, Cwd: run.Cwd, Kind: api.CallConnection, Client: run.Client, Card: run.Card, Command: run.Command, Action: run.Action,
		Reason: run.Reason, Need: need.Name, Needs: needs, ForRun: run.RunID, Always: "Allows " + Describe(needs) + ".",
		Verdict: api.Verdict{Verdict: api.OutcomeAsk, Reason: reason, Segments: []api.Segment{{Text: run.Command}}, Sandbox: run.Sandbox},
	}}, inbox.Terms{Remember: func(_ api.Actor, answer api.AnswerInput) (string, error) {
		return c.saveAnswer(run.Project, needs, answer.Everywhere)
	}})
	if answer.Always {
		c.settleQuestions() // Any earlier, it would have taken back the very question that was being answered.
	}
	if err != nil || answer.Outcome == inbox.Allowed {
		return err
	}
	return errors.New(cmp.Or(answer.Message, "The owner did not allow it."))
}

// settleQuestions lets go the connections that wait for something that the owner has just kept.
func (c *Confinement) settleQuestions() {
	for _, run := range c.liveRuns() {
		for _, need := range run.ungranted() {
			if c.isKept(run.Record.Project, need) {
				run.mu.Lock()
				run.questions[need].withdraw()
				run.mu.Unlock()
			}
		}
	}
}

// ungranted lists what the run has asked for and not got, be it refused or still unanswered.
func (r *Run) ungranted() (needs []api.Need) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for need, asked := range r.questions {
		select {
		case <-asked.settled:
			if asked.refusal == nil {
				continue
			}
		default:
		}
		needs = append(needs, need)
	}
	slices.SortFunc(needs, func(a, b api.Need) int { return cmp.Compare(a.Name, b.Name) })
	return needs
}
