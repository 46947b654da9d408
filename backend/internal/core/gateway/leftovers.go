package gateway

import (
	"slices"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
	"runboard/backend/oauth"
)

// leftovers are the keychain's items that no server would use once a draft is saved.
type leftovers struct {
	tokens  []api.Secret
	signIns []*oauth.Account
}

// findLeftovers looks at what the entries that a plan drops had in the keychain, and names it in the preview.
func (s *servers) findLeftovers(plan *savePlan) {
	for _, entry := range plan.Dropped {
		for _, secret := range s.vault.List(s.project.Root) {
			listed := slices.ContainsFunc(plan.tokens, func(other api.Secret) bool { return other.Name == secret.Name && other.Project == secret.Project })
			if !listed && s.belongsTo(entry, secret) && !s.stillNeeded(plan, secret) {
				plan.tokens, plan.Preview.Deleted = append(plan.tokens, secret), append(plan.Preview.Deleted, secret.Name)
			}
		}
		account := s.accountOf(s.project.Root, entry)
		if account != nil && account.SignedIn() && !slices.Contains(plan.signIns, account) && !s.stillSignsIn(plan, account) {
			plan.signIns, plan.Preview.SignedOut = append(plan.signIns, account), append(plan.Preview.SignedOut, entry.Name)
		}
	}
}

// belongsTo reports whether a secret is a token that was moved out of an entry.
// Version 0.1.0 did not record that, so its secrets are judged by name and scope.
func (s *servers) belongsTo(entry mcpconfig.Entry, secret api.Secret) bool {
	if secret.Origin != "" {
		return secret.Origin == api.SecretByEntry && entry.Mentions(secret.Name)
	}
	return entry.LooksMoved(secret.Name) && (secret.Project == "") == (entry.Origin.Destination == api.DestinationUser)
}

func (s *servers) stillNeeded(plan *savePlan, secret api.Secret) bool {
	return slices.ContainsFunc(plan.projects, func(root string) bool {
		return (secret.Project == "" || secret.Project == root) && plan.Mentions(root, secret.Name)
	})
}

// stillSignsIn reports whether any entry would be left at an account's address. All projects share a sign-in.
func (s *servers) stillSignsIn(plan *savePlan, account *oauth.Account) bool {
	return slices.ContainsFunc(plan.projects, func(root string) bool {
		return slices.ContainsFunc(plan.Entries(root), func(entry mcpconfig.Entry) bool { return s.accountOf(root, entry) == account })
	})
}

// accountOf gives the sign-in that an entry of the project at root would use, or nil for a local server.
func (s *servers) accountOf(root string, entry mcpconfig.Entry) *oauth.Account {
	if entry.Spec.URL == "" {
		return nil
	}
	// Only the address is resolved, so that no other secret is read.
	entry.Spec = api.ServerSpec{Transport: entry.Spec.Transport, URL: entry.Spec.URL, EnvFile: entry.Spec.EnvFile}
	places := s.options().Places
	places.Root = root
	return s.accounts.For(entry.Resolve(s.variables(places, root, s.vault.Value)).Spec.URL)
}

// deleteLeftovers runs after the files are saved, so a keychain that refuses only earns a notice.
func (s *servers) deleteLeftovers(unused leftovers) {
	for _, secret := range unused.tokens {
		if err := s.vault.Delete(secret.Project, secret.Name); err != nil {
			s.Projects.Notify(api.Notice{Message: secret.Name + " is no longer used, but is still in the keychain. Delete it under Secrets. " + err.Error()})
		}
	}
	for _, account := range unused.signIns {
		if err := account.SignOut(); err != nil {
			s.Projects.Notify(api.Notice{Message: "The sign-in of a removed server is still in the keychain. " + err.Error()})
		}
	}
}
