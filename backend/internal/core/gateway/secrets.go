package gateway

import (
	"context"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/vault"
)

func (s *servers) findSecret(name string) (api.Secret, bool) {
	return s.findSecretIn(s.project.Root, name)
}

// findSecretIn never gives one of the app's own entries.
func (g *Gateway) findSecretIn(project, name string) (api.Secret, bool) {
	if vault.CheckName(name) != nil {
		return api.Secret{}, false
	}
	return g.vault.Find(project, name)
}

func (g *Gateway) listSecrets(_ context.Context, input api.ProjectRef) ([]api.Secret, error) {
	if input.Project == "" {
		return g.vault.List(""), nil
	}
	s, err := g.fresh(input.Project)
	if err != nil {
		return nil, err
	}
	all, rows := g.vault.List(s.project.Root), s.list().Servers
	for i, secret := range all {
		for _, row := range rows {
			at := slices.IndexFunc(row.Secrets, func(use api.SecretUse) bool { return use.Name == secret.Name && use.Source == sourceOf(secret) })
			if at < 0 {
				continue
			}
			all[i].UsedBy = append(all[i].UsedBy, row.Name)
			// A choice from a prompt's list is not meant to be strong.
			all[i].Weak = all[i].Weak && row.Secrets[at].Options == nil
		}
	}
	return all, nil
}

func scopeOf(project, name string) (string, error) {
	if err := vault.CheckName(name); err != nil || project == "" {
		return "", err
	}
	return workspace.RootOf(project)
}

func (g *Gateway) setSecret(_ context.Context, input api.SetSecretInput) error {
	scope, err := scopeOf(input.Project, input.Name)
	if err != nil {
		return err
	}
	if strings.TrimSpace(input.Value) == "" {
		return api.Errorf(api.CodeInvalid, "The value is empty, so nothing was stored.")
	}
	if err := g.vault.Set(scope, input.Name, input.Value); err != nil {
		return err
	}
	g.reloadAll()
	return nil
}

func (g *Gateway) deleteSecret(_ context.Context, input api.SecretRef) error {
	scope, err := scopeOf(input.Project, input.Name)
	if err != nil {
		return err
	}
	defer g.reloadAll()
	return g.vault.Delete(scope, input.Name)
}

// checkKeychain also takes up what a locked keychain had held back.
func (g *Gateway) checkKeychain(context.Context, api.None) (api.KeychainState, error) {
	err := g.Keychain.Check()
	if err == nil {
		err = g.vault.MaskAll()
	}
	if err != nil {
		return api.KeychainState{Error: err.Error()}, nil
	}
	g.resumeAfterKeychain()
	return api.KeychainState{Available: true}, nil
}

// remote finds a started server that can sign in.
func (s *servers) remote(name string) (*instance, *hub.Target, error) {
	_, running, err := s.serving(name, s.project.Root)
	if err != nil {
		return nil, nil, err
	}
	target := running.target.Load()
	if target == nil || target.Account == nil {
		return nil, nil, api.Errorf(api.CodeInvalid, "Only a remote server that Runboard has tried to reach can sign in, and %q is none.", name)
	}
	return running, target, nil
}

func (s *servers) signIn(ctx context.Context, name string) (api.ServerSignIn, error) {
	running, target, err := s.remote(name)
	if err != nil {
		return api.ServerSignIn{}, err
	}
	var settings api.ServerOAuth
	if target.Spec.OAuth != nil {
		settings = *target.Spec.OAuth
	}
	var challenge string
	if fault := running.Status().Fault; fault != nil {
		challenge = fault.Challenge
	}
	page, err := target.Account.SignIn(ctx, settings, challenge, func(err error) {
		if err != nil {
			s.Projects.Notify(api.Notice{Message: "Server " + name + ": " + err.Error()})
		} else {
			s.reconnectAccount(target)
		}
	})
	return api.ServerSignIn{URL: page}, err
}

func (s *servers) signOut(name string) error {
	_, target, err := s.remote(name)
	if err != nil {
		return err
	}
	defer s.reconnectAccount(target)
	return target.Account.SignOut()
}

func (g *Gateway) reconnectAccount(of *hub.Target) {
	for _, s := range g.all() {
		s.reconnect(func(_ instanceKey, running *instance) bool {
			target := running.target.Load()
			return target != nil && target.Account == of.Account
		})
	}
}
