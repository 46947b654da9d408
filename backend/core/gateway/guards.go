package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/guard"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// guards are those of a project's file. A guard is a program, so a new one waits
// for acceptance; it also narrows, so one that was removed holds until that is accepted.
type guards struct {
	root   string
	ledger *trust.Ledger

	mu       sync.Mutex
	inFile   []api.Guard
	problems []api.Problem
}

func openGuards(db *store.Store, root string) (*guards, error) {
	ledger, err := trust.Open(db, root, api.EntryGuard, nil)
	return &guards{root: root, ledger: ledger}, err
}

func guardEntry(g api.Guard) trust.Entry {
	content, _ := api.Marshal(g)
	return trust.Entry{Key: g.Name, Content: string(content), Label: "guard " + g.Name, File: guard.File, Widens: true, Holds: true}
}

func (g *guards) reload() api.GuardList {
	g.mu.Lock()
	found, problems, broken := guard.Load(g.root)
	if g.problems = problems; !broken {
		var present []trust.Entry
		for _, one := range found {
			present = append(present, guardEntry(one))
		}
		g.inFile = found
		if err := g.ledger.Sync(present); err != nil {
			slog.Error("save which guards are in force", "error", err)
		}
	}
	g.mu.Unlock()
	return g.list()
}

func (g *guards) inForce() []api.Guard {
	var all []api.Guard
	for _, entry := range g.ledger.InForce() {
		var one api.Guard
		_ = api.Unmarshal([]byte(entry.Content), &one) // guardEntry wrote it.
		all = append(all, one)
	}
	return all
}

func (g *guards) list() api.GuardList {
	g.mu.Lock()
	defer g.mu.Unlock()
	list, inForce := api.GuardList{Problems: g.problems}, g.inForce()
	for _, one := range g.inFile {
		state := api.RuleWaiting
		if slices.Contains(inForce, one) {
			state = api.RuleActive
		}
		list.Guards = append(list.Guards, api.GuardEntry{Guard: one, State: state})
	}
	for _, one := range inForce {
		if !slices.Contains(g.inFile, one) {
			list.Guards = append(list.Guards, api.GuardEntry{Guard: one, State: api.RuleHeld})
		}
	}
	return list
}

func (g *guards) review() api.Review {
	g.mu.Lock()
	defer g.mu.Unlock()
	return api.Review{Changes: g.ledger.Changes(), Problems: slices.Clone(g.problems)}
}

// save replaces or adds a guard; with fresh nil, it removes one.
func (g *guards) save(by, replace string, fresh *api.Guard) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var remove, add []trust.Entry
	for _, one := range slices.Concat(g.inFile, g.inForce()) {
		if entry := guardEntry(one); one.Name == replace && !slices.Contains(remove, entry) {
			remove = append(remove, entry)
		}
	}
	if replace != "" && remove == nil {
		return noSuchGuard(replace)
	}
	if fresh != nil {
		add = append(add, guardEntry(*fresh))
	}
	if err := guard.Save(g.root, replace, fresh); err != nil {
		return err
	}
	return g.ledger.Record(by, remove, add)
}

func noSuchGuard(name string) error {
	return api.Errorf(api.CodeNotFound, "There is no guard %q any more.", name)
}

func (s *servers) listGuards() api.GuardList {
	list := s.guards.list()
	for i, one := range s.current().Guards {
		list.Guards = slices.Insert(list.Guards, i, api.GuardEntry{Guard: one, Global: true, State: api.RuleActive})
	}
	return list
}

func (s *servers) saveGuard(by string, global bool, replace string, fresh *api.Guard) error {
	if fresh != nil {
		if err := guard.Validate(*fresh); err != nil {
			return err
		}
	}
	defer s.Gate.Bus.Changed("", api.TopicGuards)
	if !global {
		defer s.Reload()
		return s.guards.save(by, replace, fresh)
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	all := slices.Clone(s.current().Guards)
	index := func(name string) int {
		return slices.IndexFunc(all, func(one api.Guard) bool { return one.Name == name })
	}
	switch at := index(replace); {
	case at < 0 && (replace != "" || fresh == nil):
		return noSuchGuard(replace)
	case fresh == nil:
		all = slices.Delete(all, at, at+1)
	case fresh.Name != replace && index(fresh.Name) >= 0:
		return guard.Taken(fresh.Name)
	case at < 0:
		all = append(all, *fresh)
	default:
		all[at] = *fresh
	}
	return s.change(func(next *settings) { next.Guards = all })
}

// guard is the gate's hook: it runs before anything is parked or started.
func (g *Gateway) guard(ctx context.Context, project *workspace.Project, call gate.Call, plan *gate.Plan) error {
	<-g.masked
	s, err := g.of(project.Root)
	if err != nil {
		return err
	}
	all := slices.Concat(g.current().Guards, s.guards.inForce())
	if len(all) == 0 {
		return nil
	}
	input, err := g.guardInput(call, plan)
	if err != nil {
		return err
	}
	for _, one := range all {
		// A guard starts in the main checkout, so that an agent's worktree cannot swap its script.
		if refusal := guard.Ask(ctx, g.Gate.Supervisor, one, g.Gate.Scope(project, project.Root), input); refusal != "" {
			return api.Errorf(api.CodeRefused, "The guard %q refused this: %s.", one.Name, strings.TrimSuffix(refusal, "."))
		}
	}
	return nil
}

func (g *Gateway) guardInput(call gate.Call, plan *gate.Plan) ([]byte, error) {
	input := guard.Input{
		Event: guard.Event, Kind: call.Kind, Tool: cmp.Or(plan.Tool, "run_"+string(call.Kind)), Action: call.Action, Inputs: call.Inputs,
		Server: call.Server, Project: call.Project, Cwd: call.Root, Client: call.Client, Card: call.Card, Reason: call.Reason,
	}
	if plan.Tool == "" {
		input.Command = plan.Command
	}
	if json.Valid([]byte(plan.Arguments)) {
		input.Arguments = json.RawMessage(plan.Arguments)
	}
	return api.Marshal(input)
}

func (s *servers) tryGuard(ctx context.Context, by string, input api.TryGuardInput) (api.GuardAnswer, error) {
	input.Guard.Name = cmp.Or(input.Guard.Name, "new")
	if err := guard.Validate(input.Guard); err != nil {
		return api.GuardAnswer{}, err
	}
	root := s.project.Root
	text, err := s.guardInput(gate.Call{Kind: api.CallCommand, Project: root, Root: root, Client: by}, &gate.Plan{Command: input.Command})
	if err != nil {
		return api.GuardAnswer{}, err
	}
	refusal := guard.Ask(ctx, s.Gate.Supervisor, input.Guard, s.Gate.Scope(s.project, root), text)
	return api.GuardAnswer{Refused: refusal != "", Reason: s.Gate.Masker.String(refusal), Input: string(text)}, nil
}
