package gateway

import (
	"errors"
	"fmt"
	"slices"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
	"runboard/backend/trust"
)

// savePlan is all that saving a draft would do.
type savePlan struct {
	*mcpconfig.Plan
	// projects are this one and every other that has had servers, open or not.
	projects []string
	leftovers
}

// planDraft needs the loading lock.
func (s *servers) planDraft(draft api.ServerDraft) (*savePlan, error) {
	others, err := s.DB.ProjectsWithServers()
	if err != nil {
		return nil, err
	}
	others = slices.DeleteFunc(others, func(root string) bool { return root == s.project.Root })
	stored, err := s.DB.SecretNames()
	if err != nil {
		return nil, err
	}
	plan, err := s.reader.PlanDraft(s.options(), draft, mcpconfig.Keychain{
		Stored: func(name string) api.SecretSource {
			if secret, ok := s.findSecret(name); ok {
				return sourceOf(secret)
			}
			return ""
		},
		Reserved: func(name string, global bool) bool {
			if secret, ok := s.findSecret(name); ok && secret.Origin == api.SecretByOwner {
				return true
			}
			return global && s.usedElsewhere(name, others, stored)
		},
		Holds: func(text string) bool { return s.Masker.String(text) != text },
	})
	if err != nil {
		return nil, err
	}
	whole := &savePlan{Plan: plan, projects: append(others, s.project.Root)}
	s.findLeftovers(whole)
	return whole, nil
}

// usedElsewhere reports whether a name is unfit for a token of the owner's list.
// Another project's own secret would hide the token, and its own servers would receive it.
func (s *servers) usedElsewhere(name string, others []string, stored []api.Secret) bool {
	if slices.ContainsFunc(stored, func(secret api.Secret) bool { return secret.Name == name && secret.Project != "" }) {
		return true
	}
	return slices.ContainsFunc(others, func(root string) bool {
		return slices.ContainsFunc(s.configOf(root).Entries, func(entry mcpconfig.Entry) bool {
			return entry.Origin.Destination != api.DestinationUser && entry.Mentions(name)
		})
	})
}

// configOf reads the list of any project, and starts nothing.
func (s *servers) configOf(root string) *mcpconfig.Config {
	options := s.options()
	options.Root, options.InForce = root, nil
	return new(mcpconfig.Reader).Load(options)
}

func (s *servers) preview(draft api.ServerDraft) (api.ServerPreview, error) {
	s.loading.Lock()
	plan, err := s.planDraft(draft)
	s.loading.Unlock()
	if err != nil {
		return api.ServerPreview{}, err
	}
	for i, file := range plan.Preview.Files {
		plan.Preview.Files[i].Diff = s.Masker.String(file.Diff)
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
	plan, err := s.planDraft(draft)
	if err != nil {
		return err
	}
	if draft.Digest != "" && draft.Digest != plan.Preview.Digest {
		return api.Errorf(api.CodeConflict, "The files changed after the diff was shown, so nothing was saved. Look at the new diff.")
	}
	for _, secret := range plan.Secrets {
		if err := s.vault.SetMoved(s.scopeFor(secret), secret.Name, secret.Value); err != nil {
			return cannotStore(err)
		}
	}
	followEdits := s.planChoices(plan)
	if err := plan.Save(); err != nil {
		return err
	}
	// The choices go first, so that a renamed server is never in force without its denies.
	if err := s.DB.Decide(followEdits); err != nil {
		return err
	}
	err = s.loadChoices()
	for _, open := range s.all() {
		err = errors.Join(err, open.loadChoices())
	}
	if err != nil {
		return err
	}
	if err := s.acceptWritten(by, plan.Plan); err != nil {
		return err
	}
	s.deleteLeftovers(plan.leftovers)
	return nil
}

func (s *servers) scopeFor(secret mcpconfig.NewSecret) string {
	if secret.Global {
		return ""
	}
	return s.project.Root
}

// acceptWritten puts what the owner wrote in force, and takes back the acceptance of what that replaced.
func (s *servers) acceptWritten(by string, plan *mcpconfig.Plan) error {
	places := s.options().Places
	var dropped, added []trust.Entry
	var unwritten, written []string
	for _, entry := range plan.Dropped {
		if k := s.describe(entry, places); k.Spec.Transport != "" {
			dropped = append(dropped, k.trusted)
			if entry.Origin.Destination == api.DestinationUser {
				unwritten = append(unwritten, k.row.Digest)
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
	return s.change(func(next *settings) {
		kept := slices.DeleteFunc(slices.Clone(next.Written), func(digest string) bool { return slices.Contains(unwritten, digest) })
		next.Written = append(kept, written...)
	})
}
