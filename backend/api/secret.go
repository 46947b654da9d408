package api

import "time"

// Operations on the keychain. None gives a value back. Changes are announced on TopicServers.
var (
	// ListSecrets gives the secrets for all projects, and those of Project if it is set. It does not touch the keychain.
	ListSecrets = query[ProjectRef, []Secret]("secrets.list", TopicServers)
	// SetSecret reconnects the servers that use it.
	SetSecret    = command[SetSecretInput, None]("secrets.set")
	DeleteSecret = command[SecretRef, None]("secrets.delete")
	// CheckKeychain may bring up the system's unlock dialog, and takes five seconds at most.
	CheckKeychain = ownerQuery[None, KeychainState]("secrets.keychain", noTopic)
)

// Secret is a name in the keychain.
type Secret struct {
	Name string `json:"name"`
	// Project is empty for a secret of all projects.
	Project   string    `json:"project,omitzero"`
	UpdatedAt time.Time `json:"updated_at"`
	// Origin is absent for a secret that version 0.1.0 stored.
	Origin SecretOrigin `json:"origin,omitzero"`
	// Weak is set once the value has been read, if it is too short or too common a word to be masked in output.
	Weak bool `json:"weak,omitzero"`
	// UsedBy are the servers of the project asked about that refer to it.
	UsedBy []string `json:"used_by"`
}

// SecretOrigin says how a secret came to be stored.
type SecretOrigin string

// The origins.
const (
	// SecretByOwner was set by name. It stays until the owner deletes it.
	SecretByOwner SecretOrigin = "owner"
	// SecretByEntry was moved out of a server's entry, and leaves the keychain with the last entry that refers to it.
	SecretByEntry SecretOrigin = "entry"
)

// SecretRef names a secret. Without Project it is the one for all projects.
type SecretRef struct {
	Project string `json:"project,omitzero"`
	Name    string `json:"name"`
}

// SetSecretInput stores a value. Without Project it serves all projects.
type SetSecretInput struct {
	Project string `json:"project,omitzero"`
	Name    string `json:"name"`
	Value   string `json:"value"`
}

// KeychainState says whether secrets can be read and stored now.
type KeychainState struct {
	Available bool `json:"available"`
	// Error gives the cause and the next step.
	Error string `json:"error,omitzero"`
}
