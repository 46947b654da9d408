package gateway

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/mcpconfig"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// record saves a choice with its line in the history, and then applies it.
func (s *servers) record(by, subject string, save func(*store.Tx) error, apply func()) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	err := s.Gate.DB.Decide(func(tx *store.Tx) error {
		if err := save(tx); err != nil {
			return err
		}
		return tx.AddHistory(api.HistoryEntry{Project: s.project.Root, Ruling: api.RulingEdited, Subject: subject, By: by})
	})
	if err != nil {
		return err
	}
	s.state.Lock()
	apply()
	s.state.Unlock()
	s.changed()
	s.Gate.Bus.Changed("", api.TopicRequests)
	return nil
}

func (s *servers) share(by, name string, shared bool) error {
	subject := "Stop sharing server " + name
	if shared {
		subject = "Share server " + name
		if _, err := s.lookUp(name); err != nil {
			return err
		}
	}
	return s.record(by, subject, func(tx *store.Tx) error { return tx.ShareServer(s.project.Root, name, shared) }, func() {
		if s.shared[name] = true; !shared {
			delete(s.shared, name)
		}
	})
}

func (s *servers) setDecision(ctx context.Context, by string, input api.ToolDecisionInput) error {
	if !slices.Contains([]api.Decision{api.DecisionAllow, api.DecisionAsk, api.DecisionDeny}, input.Decision) {
		return api.Errorf(api.CodeInvalid, "A tool is set to ask, allow or deny.")
	}
	var tools []hub.Tool
	for _, name := range input.Tools {
		// Only an allow is bound to what the tool says of itself.
		tool := hub.Tool{Name: name}
		if input.Decision == api.DecisionAllow {
			var err error
			if _, tool, err = s.findTool(ctx, instanceKey{input.Server, s.project.Root}, name); err != nil {
				return err
			}
		}
		tools = append(tools, tool)
	}
	return s.decide(by, input.Server, tools, input.Decision)
}

func (s *servers) decide(by, server string, tools []hub.Tool, decision api.Decision) error {
	rows, names := map[hub.Origin]store.ToolDecision{}, []string{}
	for _, tool := range tools {
		rows[hub.Origin{Server: server, Tool: tool.Name}] = store.ToolDecision{Server: server, Tool: tool.Name, Decision: decision, Digest: tool.Digest}
		names = append(names, tool.Name)
	}
	return s.record(by, fmt.Sprintf("Set %s of server %s to %s", strings.Join(names, ", "), server, decision), func(tx *store.Tx) error {
		for _, row := range rows {
			if err := tx.PutToolDecision(s.project.Root, row); err != nil {
				return err
			}
		}
		return nil
	}, func() { maps.Copy(s.decisions, rows) })
}

// planEdits needs the loading lock.
func (s *servers) planEdits(edits []api.ServerEdit) (*mcpconfig.Plan, error) {
	return s.reader.Plan(s.options(), edits, func(name string) api.SecretSource {
		if secret, ok := s.findSecret(name); ok {
			return sourceOf(secret)
		}
		return ""
	})
}

func (s *servers) preview(draft api.ServerDraft) (api.ServerPreview, error) {
	s.loading.Lock()
	plan, err := s.planEdits(draft.Edits)
	s.loading.Unlock()
	if err != nil {
		return api.ServerPreview{}, err
	}
	for i, file := range plan.Preview.Files {
		plan.Preview.Files[i].Diff = s.Gate.Masker.String(file.Diff)
	}
	if len(plan.Secrets) > 0 {
		if err := s.Keychain.Check(); err != nil {
			plan.Preview.Warnings = append(plan.Preview.Warnings, cannotStore(err).Error())
		}
	}
	return plan.Preview, nil
}

func cannotStore(err error) error {
	return fmt.Errorf("A token is stored only in the keychain, so this cannot be saved. %w A reference such as ${NAME} needs no keychain.", err)
}

func (s *servers) save(by string, draft api.ServerDraft) error {
	defer s.reloadAll()
	s.editing.Lock()
	defer s.editing.Unlock()
	s.loading.Lock()
	defer s.loading.Unlock()
	plan, err := s.planEdits(draft.Edits)
	if err != nil {
		return err
	}
	if draft.Digest != "" && draft.Digest != plan.Preview.Digest {
		return api.Errorf(api.CodeConflict, "The files changed after the diff was shown, so nothing was saved. Look at the new diff.")
	}
	for _, secret := range plan.Secrets {
		scope := s.project.Root
		if secret.Global {
			scope = ""
		}
		if err := s.vault.Set(scope, secret.Name, secret.Value); err != nil {
			return cannotStore(err)
		}
	}
	if err := plan.Save(); err != nil {
		return err
	}

	places, written := s.options().Places, slices.Clone(s.current().Written)
	var dropped, added []trust.Entry
	for _, entry := range plan.Dropped {
		if k := s.describe(entry, places); k.Spec.Transport != "" {
			dropped = append(dropped, k.trusted)
			if entry.Origin.Destination == api.DestinationUser {
				written = slices.DeleteFunc(written, func(digest string) bool { return digest == k.row.Digest })
			}
		}
	}
	for _, entry := range plan.Written {
		k := s.describe(entry, places)
		added = append(added, k.trusted)
		if entry.Origin.Destination == api.DestinationUser {
			written = append(written, k.row.Digest)
		}
	}
	if err := s.ledger.Record(by, dropped, added); err != nil {
		return err
	}
	return s.change(func(next *settings) { next.Written = written })
}

func (s *servers) inherited() []api.InheritedSource {
	s.loading.Lock()
	defer s.loading.Unlock()
	return s.reader.Inherited(s.options())
}

func (g *Gateway) setInherited(_ context.Context, input api.InheritInput) error {
	if !mcpconfig.IsInheritSetting(input.ID) {
		return api.Errorf(api.CodeInvalid, "There is no setting %q.", input.ID)
	}
	defer g.reloadAll()
	g.editing.Lock()
	defer g.editing.Unlock()
	return g.change(func(next *settings) {
		inherit := map[string]bool{}
		maps.Copy(inherit, next.Inherit)
		inherit[input.ID], next.Inherit = input.Enabled, inherit
	})
}
