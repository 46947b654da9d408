// Package vault holds the owner's named secrets, for one project or for all.
// Values go to the keychain and names to the database, so a name that was never
// set costs no call to a keychain that may be locked. Every value that passes
// through is masked from then on.
package vault

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// InternalPrefix starts the names of the app's own entries, which no reference can read.
const InternalPrefix = "internal/"

// The length is checked apart: a counted repeat of Unicode classes takes long to compile, at every start.
var validName = lazyregexp.New(`^[\pL\pN_][\pL\pN_. -]*$`)

// Vault is safe for concurrent use.
type Vault struct {
	db       *store.Store
	keychain *secrets.Keychain
	masker   *secrets.Masker

	// allMasked is set once every stored value has been read. Later ones are masked as they are stored.
	allMasked atomic.Bool

	changing sync.Mutex
	mu       sync.RWMutex
	names    []api.Secret
}

// Open reads the names. It does not touch the keychain.
func Open(db *store.Store, keychain *secrets.Keychain, masker *secrets.Masker) (*Vault, error) {
	names, err := db.SecretNames()
	return &Vault{db: db, keychain: keychain, masker: masker, names: names}, err
}

// CheckName refuses a name that an entry could not refer to.
func CheckName(name string) error {
	if !validName.MatchString(name) || utf8.RuneCountInString(name) > 200 {
		return api.Errorf(api.CodeInvalid, "A secret's name is made of letters, digits, _, - and dots, as in GITHUB_TOKEN.")
	}
	return nil
}

// List gives the secrets for all projects and those of one.
func (v *Vault) List(project string) []api.Secret {
	return slices.DeleteFunc(v.owners(), func(s api.Secret) bool { return s.Project != "" && s.Project != project })
}

func (v *Vault) owners() []api.Secret {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return slices.DeleteFunc(slices.Clone(v.names), func(s api.Secret) bool { return strings.HasPrefix(s.Name, InternalPrefix) })
}

// Find gives a project's own secret of that name, or else the one for all projects.
func (v *Vault) Find(project, name string) (api.Secret, bool) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	for _, scope := range []string{project, ""} {
		if at := v.index(scope, name); at >= 0 {
			return v.names[at], true
		}
	}
	return api.Secret{}, false
}

func (v *Vault) index(project, name string) int {
	return slices.IndexFunc(v.names, func(s api.Secret) bool { return s.Project == project && s.Name == name })
}

// Value reads a secret that Find gave.
func (v *Vault) Value(secret api.Secret) (string, error) {
	value, err := v.keychain.Get(item(secret.Project, secret.Name))
	if errors.Is(err, secrets.ErrNotFound) {
		return "", api.Errorf(api.CodeNotFound, "The keychain no longer holds %s. Set it again.", secret.Name)
	}
	if err == nil {
		v.mask(secret.Project, secret.Name, value)
	}
	return value, err
}

// Set stores a value for the owner. An empty project means all. A secret that is replaced keeps its origin.
func (v *Vault) Set(project, name, value string) error {
	origin := api.SecretByOwner
	if old, ok := v.Find(project, name); ok && old.Project == project {
		origin = old.Origin
	}
	return v.store(api.Secret{Project: project, Name: name, Origin: origin}, value)
}

// SetMoved stores a token that was taken out of a server's entry.
func (v *Vault) SetMoved(project, name, value string) error {
	return v.store(api.Secret{Project: project, Name: name, Origin: api.SecretByEntry}, value)
}

func (v *Vault) store(secret api.Secret, value string) error {
	project, name := secret.Project, secret.Name
	v.changing.Lock()
	defer v.changing.Unlock()
	if err := v.keychain.Set(item(project, name), value); err != nil {
		return err
	}
	v.mask(project, name, value)
	secret.UpdatedAt, secret.Weak = time.Now().UTC(), secrets.Weak(value)
	if err := v.db.Decide(func(tx *store.Tx) error { return tx.PutSecretName(secret) }); err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.forget(project, name)
	v.names = append(v.names, secret)
	slices.SortFunc(v.names, func(a, b api.Secret) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Project, b.Project))
	})
	return nil
}

// Delete removes a secret of exactly that scope.
func (v *Vault) Delete(project, name string) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	if secret, ok := v.Find(project, name); !ok || secret.Project != project {
		return api.Errorf(api.CodeNotFound, "There is no secret %s.", name)
	}
	if err := v.keychain.Delete(item(project, name)); err != nil && !errors.Is(err, secrets.ErrNotFound) {
		return err
	}
	if err := v.db.Decide(func(tx *store.Tx) error { return tx.RemoveSecretName(project, name) }); err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.forget(project, name)
	return nil
}

func (v *Vault) forget(project, name string) {
	if at := v.index(project, name); at >= 0 {
		v.names = slices.Delete(v.names, at, at+1)
	}
}

// item is the keychain's name for a secret, which its own manager shows.
func item(project, name string) string {
	if project == "" {
		return "secret " + name
	}
	return "secret " + name + " for " + project
}
