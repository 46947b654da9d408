package gateway

// Sharing and the tools' decisions are stored under a server's name, but they
// were given to the server. This file keeps the two together: they follow a
// rename, end with a removal, and do not pass to another server of that name.

import (
	"slices"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// planChoices gives the change to the database that goes with a plan. Call it before the files are saved.
func (s *servers) planChoices(plan *savePlan) func(*store.Tx) error {
	var steps []func(*store.Tx) error
	for _, root := range plan.projects {
		fates := plan.Fates
		if root != s.project.Root {
			fates = s.fatesIn(root, fates)
		}
		if len(fates) == 0 {
			continue
		}
		remaining := plan.Entries(root)
		for _, fate := range fates {
			nameStays := slices.ContainsFunc(remaining, func(entry mcpconfig.Entry) bool { return entry.Name == fate.Name })
			if fate.NewName != fate.Name && isShadowed(remaining, fate.NewName, fate.To) {
				fate.NewName = "" // The choices under that name belong to the entry that wins.
			}
			steps = append(steps, func(tx *store.Tx) error { return followFate(tx, root, fate, nameStays) })
		}
	}
	return func(tx *store.Tx) error {
		for _, step := range steps {
			if err := step(tx); err != nil {
				return err
			}
		}
		return nil
	}
}

// isShadowed reports whether a list's entry of that name loses to a later one.
func isShadowed(entries []mcpconfig.Entry, name string, list api.Destination) bool {
	for _, entry := range slices.Backward(entries) {
		if entry.Name == name {
			return entry.Origin.Destination != list
		}
	}
	return false
}

// fatesIn says how edits look from another project, which sees only the owner's
// list, and only under the names for which it has no entry of its own.
func (s *servers) fatesIn(root string, fates []mcpconfig.Fate) (seen []mcpconfig.Fate) {
	var config *mcpconfig.Config
	visible := func(name string, list api.Destination) string {
		if list != api.DestinationUser {
			return ""
		}
		if config == nil {
			config = s.configOf(root)
		}
		if winner, found := config.Find(name); found && winner.Origin.Destination != api.DestinationUser {
			return ""
		}
		return name
	}
	for _, fate := range fates {
		fate.Name, fate.NewName = visible(fate.Name, fate.From), visible(fate.NewName, fate.To)
		if fate.Name != "" || fate.NewName != "" {
			seen = append(seen, fate)
		}
	}
	return seen
}

// followFate applies one edit to a project's choices. If an entry remains under
// a name that its server gave up, that entry keeps the denies and nothing else.
func followFate(tx *store.Tx, project string, fate mcpconfig.Fate, nameStays bool) error {
	switch fate.Name {
	case "":
		return tx.ForgetServer(project, fate.NewName)
	case fate.NewName:
		// The owner edited it, so it is the same server whatever it says now.
		return tx.PutServerIdentity(project, store.ServerIdentity{Server: fate.Name})
	}
	if fate.NewName != "" {
		if err := tx.CopyServerChoices(project, fate.Name, fate.NewName); err != nil {
			return err
		}
	}
	if nameStays {
		return tx.WithdrawServer(project, fate.Name)
	}
	return tx.ForgetServer(project, fate.Name)
}

// trackIdentities notices a name that has passed to another server outside the
// app, and takes back its sharing and allows. An entry that changes in its file
// is still the same server, and so is one that comes back as it was, as it does
// when the owner switches branches.
func (s *servers) trackIdentities(entries []*known, problems []api.Problem) error {
	rows, err := s.DB.ServerIdentities(s.project.Root)
	if err != nil {
		return err
	}
	granted := s.grantedNames()
	last := map[string]store.ServerIdentity{}
	for name := range granted {
		last[name] = store.ServerIdentity{Server: name}
	}
	for _, row := range rows {
		last[row.Server] = row
	}

	var changed []store.ServerIdentity
	var strangers []string
	for _, k := range entries {
		old, now := last[k.Name], identityOf(k)
		delete(last, k.Name)
		if old == now || k.Recalled || old.File != now.File && hasFault(problems, old.File) {
			continue
		}
		changed = append(changed, now)
		if granted[k.Name] && isStranger(old, now, k.accepted) {
			strangers = append(strangers, k.Name)
		}
	}
	for name, absent := range last {
		switch {
		case !granted[name]:
			changed = append(changed, store.ServerIdentity{Server: name})
		case !absent.Gone && !hasFault(problems, absent.File):
			absent.Gone = true
			changed = append(changed, absent)
		}
	}
	return s.saveIdentities(changed, strangers)
}

func identityOf(k *known) store.ServerIdentity {
	return store.ServerIdentity{Server: k.Name, File: k.Origin.File, Target: trust.Hash(mcpconfig.Target(k.row.Spec))}
}

func isStranger(old, now store.ServerIdentity, accepted bool) bool {
	if old.Target == "" {
		// It was never seen, so only its acceptance can tell that it was here before.
		return old.Gone && !accepted
	}
	return old.Target != now.Target && (old.Gone || old.File != now.File)
}

// hasFault reports whether a file may have lost an entry only because of a typing mistake.
func hasFault(problems []api.Problem, file string) bool {
	return slices.ContainsFunc(problems, func(problem api.Problem) bool { return problem.File == file && !problem.Warning })
}

// grantedNames gives the names that are shared or have an allowed tool.
func (s *servers) grantedNames() map[string]bool {
	s.state.Lock()
	defer s.state.Unlock()
	names := map[string]bool{}
	for name := range s.shared {
		names[name] = true
	}
	for _, d := range s.decisions {
		if d.Decision == api.DecisionAllow {
			names[d.Server] = true
		}
	}
	return names
}

func (s *servers) saveIdentities(changed []store.ServerIdentity, strangers []string) error {
	if len(changed) == 0 {
		return nil
	}
	err := s.DB.Write(func(tx *store.Tx) error {
		for _, name := range strangers {
			if err := tx.WithdrawServer(s.project.Root, name); err != nil {
				return err
			}
			subject := "Stop sharing server " + name + " and allowing its tools, since another server has taken its name"
			if err := tx.AddHistory(api.HistoryEntry{Project: s.project.Root, Ruling: api.RulingEdited, Subject: subject, By: "Runboard"}); err != nil {
				return err
			}
		}
		for _, identity := range changed {
			if err := tx.PutServerIdentity(s.project.Root, identity); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || len(strangers) == 0 {
		return err
	}
	return s.loadChoices()
}
