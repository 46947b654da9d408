package gateway

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
	"runboard/backend/secrets"
	"runboard/backend/trust"
)

// terms are what two versions of an entry are compared by.
type terms struct {
	Digest string           `json:"digest"`
	Filter mcpconfig.Filter `json:"filter"`
}

// narrows reports that an entry differs from an accepted one only in passing fewer tools.
func narrows(before, after trust.Entry) bool {
	var old, fresh terms
	return api.Unmarshal([]byte(before.Data), &old) == nil && api.Unmarshal([]byte(after.Data), &fresh) == nil &&
		old.Digest == fresh.Digest && fresh.Filter.Within(old.Filter)
}

func sourceOf(secret api.Secret) api.SecretSource {
	if secret.Project == "" {
		return api.SecretFromKeychain
	}
	return api.SecretFromProject
}

// describe works out all that can be known of an entry without the keychain.
func (s *servers) describe(entry mcpconfig.Entry, places mcpconfig.Places) *known {
	k := &known{Entry: entry}
	k.outline = entry.Resolve(s.variables(places, places.Root, func(secret api.Secret) (string, error) {
		return fmt.Sprint("secret-", secret.UpdatedAt.UnixNano()), nil
	}))

	// The database gets the entry without its tokens; the digest stands for them.
	covered := entry.Spec
	covered.Disabled, covered.TimeoutMS, covered.StartupTimeoutMS = false, 0, 0
	data, _ := api.Marshal(terms{k.outline.Digest, mcpconfig.FilterOf(entry.Spec)})
	k.trusted = trust.Entry{
		Key: entry.Name, Label: "server " + entry.Name, File: entry.Origin.File, Data: string(data),
		Content: mcpconfig.Text(covered) + "\n// fingerprint " + k.outline.Digest[:32],
	}
	digest := trust.Hash(k.trusted.Content)
	k.trusted.Widens = entry.Origin.Destination != api.DestinationUser || !slices.Contains(s.current().Written, digest)

	shown := entry.Shown(places)
	k.row = api.Server{
		Name: entry.Name, Transport: entry.Spec.Transport, Enabled: !entry.Spec.Disabled, Source: entry.Origin.File,
		Command: shown.Command, Args: shown.Args, URL: shown.URL, Origin: entry.Origin, Shadows: entry.Shadows, DisabledBy: entry.DisabledBy,
		Spec: mcpconfig.Redact(entry.Spec), Digest: digest, Secrets: k.outline.Uses, Warnings: slices.Clone(k.outline.Warnings),
	}
	if mcpconfig.Tokens(entry.Spec) != nil {
		k.row.Warnings = append(k.row.Warnings, fmt.Sprintf("%s holds a token in plain text. Edit and save the server to keep it in the keychain.", entry.Origin.File))
	}
	if slices.ContainsFunc(k.outline.Hidden, secrets.Weak) {
		k.row.Warnings = append(k.row.Warnings, "A password or token that it receives is short or a plain word, so it is not masked in output.")
	}
	return k
}

// keepWritten follows an entry of the owner's list whose text reads differently
// although the entry is the same, because a later version recognises more of
// its tokens. Such an entry still counts as written by the owner.
func (s *servers) keepWritten(k *known) {
	if !k.trusted.Widens || k.Origin.Destination != api.DestinationUser {
		return
	}
	for _, old := range s.ledger.InForce() {
		if old.File != k.trusted.File || old.Data != k.trusted.Data || !slices.Contains(s.current().Written, trust.Hash(old.Content)) {
			continue
		}
		k.trusted.Widens = false
		if err := s.change(func(next *settings) { next.Written = append(slices.Clone(next.Written), k.row.Digest) }); err != nil {
			slog.Error("save which servers the owner wrote", "error", err)
		}
		return
	}
}

func (s *servers) variables(places mcpconfig.Places, root string, read func(api.Secret) (string, error)) mcpconfig.Variables {
	return mcpconfig.Variables{Places: places, Workspace: root, Secret: func(name string) (string, api.SecretSource, error) {
		secret, ok := s.findSecretIn(places.Root, name)
		if !ok {
			return "", "", nil
		}
		value, err := read(secret)
		return value, sourceOf(secret), err
	}}
}

var secretSources = map[api.SecretSource]string{
	api.SecretFromProject: "from the keychain", api.SecretFromKeychain: "from the keychain", api.SecretFromEnvFile: "from its env file",
	api.SecretFromEnvironment: "from your shell", api.SecretFromFile: "a file's content", api.SecretFromDefault: "its default", api.SecretMissing: "not set yet",
}

// Review lists the servers that wait, each with the secrets that it would receive.
func (s *servers) Review() api.Review {
	var review api.Review
	changes := s.ledger.Changes()
	s.state.Lock()
	defer s.state.Unlock()
	for _, change := range changes {
		if at := slices.IndexFunc(s.known, func(k *known) bool { return k.trusted.Content == change.After }); at >= 0 {
			var uses []string
			for _, use := range s.known[at].outline.Uses {
				uses = append(uses, fmt.Sprintf("%s (%s)", use.Name, secretSources[use.Source]))
			}
			if uses != nil {
				change.Summary += ", which receives " + strings.Join(uses, ", ")
			}
		}
		review.Changes = append(review.Changes, change)
	}
	// Warnings belong on the servers page, beside their server.
	for _, problem := range s.problems {
		if !problem.Warning {
			review.Problems = append(review.Problems, problem)
		}
	}
	return review
}

// Accept puts changes in force. It waits for no connection.
func (s *servers) Accept(by string, ids []string) error {
	defer s.Reload()
	return s.ledger.Accept(by, ids)
}

func (s *servers) acceptOne(by, name, digest string) error {
	k, err := s.lookUp(name)
	switch {
	case err != nil:
		return err
	case k.row.Digest != digest:
		return api.Errorf(api.CodeConflict, "Server %q changed after it was shown, so it was not accepted. Look at it again.", name)
	case k.Spec.Disabled:
		return api.Errorf(api.CodeInvalid, "Server %q is switched off. Switch it on first.", name)
	}
	for _, change := range s.ledger.Changes() {
		if change.After == k.trusted.Content {
			return s.Accept(by, []string{change.ID})
		}
	}
	return nil
}
