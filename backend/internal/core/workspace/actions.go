package workspace

import (
	"log/slog"
	"slices"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/trust"
)

const plottedRuns = 20

// DefinitionHash identifies what an action does, for acceptance and for proof.
func DefinitionHash(action api.Action) string { return trust.Hash(actions.Definition(action)) }

func actionEntry(action api.Action) trust.Entry {
	data, _ := api.Marshal(action)
	return trust.Entry{
		Key: action.Name, Content: actions.Definition(action), Data: string(data),
		Label: "action “" + action.Name + "”", File: actions.File, Widens: true,
	}
}

func actionEntries(list []api.Action) []trust.Entry {
	var entries []trust.Entry
	for _, action := range list {
		// One that cannot run needs no acceptance.
		if action.Unsupported == "" {
			entries = append(entries, actionEntry(action))
		}
	}
	return entries
}

func (p *Project) loadActions(next *Policy) {
	file, err := actions.Load(p.Root)
	if err != nil {
		file = actions.Loaded{Broken: true, Problems: []api.Problem{{File: actions.File, Message: err.Error()}}}
	}
	next.actionProblems = file.Problems
	if file.Broken || p.checkFolder() != nil {
		for _, entry := range p.actionLedger.InForce() {
			var action api.Action
			if api.Unmarshal([]byte(entry.Data), &action) == nil {
				file.Actions = append(file.Actions, action)
			}
		}
	} else if err := p.actionLedger.Sync(actionEntries(file.Actions)); err != nil {
		slog.Error("save actions in force", "root", p.Root, "error", err)
	}
	for _, action := range file.Actions {
		next.Actions = append(next.Actions, api.ActionEntry{
			Action: action, UsesCard: actions.UsesCard(action),
			Accepted: action.Unsupported == "" && p.actionLedger.Active(actions.Definition(action)),
		})
	}
}

// SaveActions adds actions, accepted, in place of the one named replace, if any. If that one
// came from outside and is not accepted, saving it does not accept it: the owner may only have
// wanted to hide its button.
func (p *Project) SaveActions(by, replace string, add ...api.Action) error {
	return p.edit(by, func(s *save) error { return s.replaceAction(replace, add) })
}

// replaceAction removes the action of that name, unless name is empty, and adds others.
func (s *save) replaceAction(name string, add []api.Action) error {
	add = slices.Clone(add)
	for i := range add {
		if err := actions.Validate(add[i]); err != nil {
			return err
		}
		add[i] = actions.Normalize(add[i])
	}
	edit := trust.Edit{Ledger: s.project.actionLedger, Add: actionEntries(add)}
	old, replaces := s.project.policy.Load().Action(name)
	switch {
	case replaces && !old.Accepted && len(add) > 0:
		edit.Add = actionEntries(add[1:])
		s.note("Edit " + actionEntry(add[0]).Label + ", without accepting it")
	case replaces:
		edit.Remove = actionEntries([]api.Action{old.Action})
	}
	s.ledgers = append(s.ledgers, edit)
	s.files = append(s.files, fileEdit{actions.File, func() error { return actions.Save(s.project.Root, name, add...) }})
	return nil
}

// DeleteAction removes and revokes an action.
func (p *Project) DeleteAction(by, name string) error {
	return p.edit(by, func(s *save) error {
		old, ok := p.policy.Load().Action(name)
		if !ok {
			return api.Errorf(api.CodeNotFound, "There is no action %q.", name)
		}
		s.ledgers = append(s.ledgers, trust.Edit{Ledger: p.actionLedger, Remove: actionEntries([]api.Action{old.Action})})
		s.files = append(s.files, fileEdit{actions.File, func() error { return actions.Delete(p.Root, name) }})
		return nil
	})
}

// AcceptAction accepts exactly this definition, whatever the file holds by now.
func (p *Project) AcceptAction(by string, action api.Action) error {
	return p.edit(by, func(s *save) error {
		s.ledgers = append(s.ledgers, trust.Edit{Ledger: p.actionLedger, Add: actionEntries([]api.Action{action})})
		return nil
	})
}

// ActionList gives the actions with their recent runs.
func (p *Project) ActionList() (api.ActionList, error) {
	current := p.Policy()
	list := api.ActionList{Actions: slices.Clone(current.Actions), Problems: current.actionProblems}
	for i := range list.Actions {
		entry := &list.Actions[i]
		runs, err := p.db.ActionRuns(p.Root, entry.Action.Name, plottedRuns)
		if err != nil {
			return list, err
		}
		for _, run := range slices.Backward(runs) {
			if run.Status == api.StatusFinished || run.Status == api.StatusTimedOut {
				entry.Recent = append(entry.Recent, api.RunPoint{RunID: run.RunID, DurationMS: run.DurationMS, Passed: run.Passed()})
			}
		}
	}
	return list, nil
}
