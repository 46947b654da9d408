package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/mcpconfig"
	"runboard/backend/trust"
)

// maxShownArguments keeps the runs table light. The dialog shows the arguments whole.
const maxShownArguments = 4000

// Plan judges a call of another server's tool. It is the judge's Planner for them.
func (g *Gateway) Plan(ctx context.Context, project *workspace.Project, call judge.Call) (*judge.Plan, error) {
	s, err := g.ready(ctx, project)
	if err != nil {
		return nil, err
	}
	arguments, err := normalize(call.Arguments)
	if err != nil {
		return nil, err
	}
	byOwner := call.Caller.IsOwner() && call.Action == "" // An action is judged by its acceptance, whoever presses it.
	key := instanceKey{call.Server, call.Root}
	if !byOwner && call.Action == "" && !s.offers(key) {
		return nil, api.Errorf(api.CodeNotFound, "The owner does not share server %q.", call.Server)
	}
	defer s.hold(key, func(held *lease) { held.linger = idleLifetime })(unchanged)
	k, tool, err := s.findTool(ctx, key, call.Tool)
	if err != nil {
		return nil, err
	}

	s.state.Lock()
	name := s.sharedName(k.Name, tool.Name)
	decision, changed := s.decision(k.Name, tool)
	s.state.Unlock()
	var indented bytes.Buffer
	_ = json.Indent(&indented, arguments, "", "  ") // normalize has just encoded them.
	job := func(approved bool) runner.Job {
		return runner.Job{Work: func(ctx context.Context, run runner.Execution) runner.Exit {
			return s.execute(ctx, run, approved, call, tool, arguments)
		}}
	}
	plan := &judge.Plan{
		Key: trust.Hash(k.outline.Digest, tool.Name, tool.Digest, string(arguments)), Light: true,
		Command: name + " " + g.abridge(arguments), Tool: name, Arguments: indented.String(), DecidedBy: "the setting of " + name,
		Timeout: cmp.Or(time.Duration(k.Spec.TimeoutMS)*time.Millisecond, time.Duration(g.Settings().RunTimeoutSeconds)*time.Second),
		Always:  "Allows " + name + " with any arguments, until its description or schema changes.",
		Remember: func(by api.Actor, _ api.AnswerInput) (string, error) {
			return "Allowed " + name + " with any arguments.", s.decide(by.String(), k.Name, []hub.Tool{tool}, api.DecisionAllow)
		},
		Job: job(false), ApprovedJob: new(job(true)),
	}
	verdict := func(outcome api.Outcome, reason string) {
		plan.Verdict = api.Verdict{Verdict: outcome, Reason: reason, Segments: []api.Segment{{Text: name, Marked: outcome != api.OutcomeRun}}}
	}
	switch {
	case !mcpconfig.FilterOf(k.Spec).Passes(tool.Name):
		plan.DecidedBy = "the tool filter of " + k.Name
		verdict(api.OutcomeDeny, "The server's entry filters out "+name+".")
	case decision == api.DecisionDeny:
		verdict(api.OutcomeDeny, "The owner has set "+name+" to deny.")
	case byOwner:
		plan.DecidedBy = call.Caller.String()
		verdict(api.OutcomeRun, "The owner called it.")
	case decision == api.DecisionAllow:
		verdict(api.OutcomeRun, "The owner always allows "+name+".")
	case changed:
		verdict(api.OutcomeAsk, "The description or schema of "+name+" has changed since it was allowed. It now says: "+fmt.Sprintf("%.1000q", tool.Description))
	default:
		verdict(api.OutcomeAsk, name+" is set to ask.")
	}
	return plan, nil
}

// offers reports whether agents in a working tree may call a server.
func (s *servers) offers(key instanceKey) bool {
	s.state.Lock()
	defer s.state.Unlock()
	return s.shared[key.name] || s.leases[key] != nil && s.leases[key].forwards > 0
}

func (s *servers) findTool(ctx context.Context, key instanceKey, name string) (*known, hub.Tool, error) {
	k, running, err := s.serving(key.name, key.root)
	if err != nil {
		return nil, hub.Tool{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, startupWait)
	defer cancel()
	status := running.Settled(ctx)
	if status.State != api.ServerConnected {
		return nil, hub.Tool{}, running.Unavailable(status)
	}
	at := slices.IndexFunc(status.Tools, func(tool hub.Tool) bool { return tool.Name == name })
	if at < 0 {
		return nil, hub.Tool{}, api.Errorf(api.CodeNotFound, "Server %q has no tool %q.", key.name, name)
	}
	return k, status.Tools[at], nil
}

// normalize gives equal arguments one spelling. It is what is shown and what is
// sent, so a repeated key cannot make the two differ. Numbers keep every digit.
func normalize(arguments json.RawMessage) (json.RawMessage, error) {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	if len(arguments) > 0 && decoder.Decode(&fields) != nil {
		return nil, api.Errorf(api.CodeInvalid, "A tool's arguments must be a JSON object.")
	}
	if fields == nil {
		return json.RawMessage("{}"), nil
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(fields)
	return bytes.TrimSpace(out.Bytes()), err
}

// abridge masks before it cuts, so that no part of a secret is left.
func (g *Gateway) abridge(arguments json.RawMessage) string {
	text := string(g.Masker.JSON(arguments))
	if len(text) <= maxShownArguments {
		return text
	}
	return fmt.Sprintf("%s… (%d bytes, %.8s)", strings.ToValidUTF8(text[:maxShownArguments], ""), len(text), trust.Hash(text))
}
