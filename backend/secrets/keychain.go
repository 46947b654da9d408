// Package secrets keeps values in the operating system's keychain and hides
// them in text. A keychain that is locked or absent gives an error within a few
// seconds; nothing is ever stored anywhere else.
package secrets

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"

	"runboard/backend/api"
)

// ErrNotFound says that the keychain answered, and holds no such secret.
var ErrNotFound error = &api.Error{Code: api.CodeNotFound, Message: "The keychain holds no such secret."}

const (
	// MaxValueBytes is the size of the largest secret.
	MaxValueBytes = 64 << 10
	// Windows holds 2,560 bytes in one item, and macOS about 3,000.
	partBytes = 2400
	// An item that starts with partsMark names the items that hold the value.
	partsMark = "runboard-parts "
)

// Keychain is one data directory's share of the OS keychain. It remembers what
// it has read, so only the first Get of a name costs a round trip.
type Keychain struct {
	service string
	system  *turnstile

	changing sync.Mutex // keeps the items of one value together
	cache    sync.Map   // name → cached
}

type cached struct {
	value string
	found bool
}

// NewKeychain contacts nothing yet. The namespace is empty for the standard
// data directory.
func NewKeychain(namespace string) *Keychain {
	service := "Runboard"
	if namespace != "" {
		service += " " + namespace
	}
	return &Keychain{service: service, system: newTurnstile(callLimit)}
}

// Get reads a secret, or gives ErrNotFound.
func (k *Keychain) Get(name string) (string, error) {
	if known, ok := k.cache.Load(name); ok {
		return known.(cached).result()
	}
	k.changing.Lock()
	defer k.changing.Unlock()
	value, err := k.readWhole(name)
	if err == nil || errors.Is(err, ErrNotFound) {
		k.cache.Store(name, cached{value, err == nil})
	}
	return value, err
}

func (c cached) result() (string, error) {
	if !c.found {
		return "", ErrNotFound
	}
	return c.value, nil
}

// Set stores a secret. If it fails halfway, the old value is still whole.
func (k *Keychain) Set(name, value string) error {
	if len(value) > MaxValueBytes {
		return api.Errorf(api.CodeLimit, "A secret may hold at most 64 KiB.")
	}
	k.changing.Lock()
	defer k.changing.Unlock()
	k.cache.Delete(name)
	old, err := k.read(name)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	head := value
	if len(value) > partBytes || strings.HasPrefix(value, partsMark) {
		parts := slices.Collect(slices.Chunk([]byte(base64.StdEncoding.EncodeToString([]byte(value))), partBytes))
		head = fmt.Sprintf("%s%s %d", partsMark, rand.Text()[:8], len(parts))
		for i, item := range partNames(name, head) {
			if err := k.write(item, string(parts[i])); err != nil {
				return err
			}
		}
	}
	if err := k.write(name, head); err != nil {
		return err
	}
	k.cache.Store(name, cached{value, true})
	return k.removeParts(name, old)
}

// Delete removes a secret, or gives ErrNotFound.
func (k *Keychain) Delete(name string) error {
	k.changing.Lock()
	defer k.changing.Unlock()
	k.cache.Delete(name)
	head, err := k.read(name)
	if err != nil {
		return err
	}
	if err := k.remove(name); err != nil {
		return err
	}
	return k.removeParts(name, head)
}

// Check asks the keychain itself whether it can be used now.
func (k *Keychain) Check() error {
	if _, err := k.read("probe"); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

func (k *Keychain) readWhole(name string) (string, error) {
	head, err := k.read(name)
	items := partNames(name, head)
	if err != nil || items == nil {
		return head, err
	}
	var encoded strings.Builder
	for _, item := range items {
		part, err := k.read(item)
		if err != nil {
			return "", err
		}
		encoded.WriteString(part)
	}
	value, err := base64.StdEncoding.DecodeString(encoded.String())
	if err != nil {
		return "", api.Errorf(api.CodeInvalid, "The keychain's copy of %s is damaged. Set it again.", name)
	}
	return string(value), nil
}

func partNames(name, head string) []string {
	var generation string
	var count int
	if _, err := fmt.Sscanf(head, partsMark+"%s %d", &generation, &count); err != nil {
		return nil
	}
	var names []string
	for i := range min(count, 2*MaxValueBytes/partBytes) {
		names = append(names, fmt.Sprintf("%s#%s.%d", name, generation, i+1))
	}
	return names
}

func (k *Keychain) removeParts(name, head string) error {
	for _, item := range partNames(name, head) {
		if err := k.remove(item); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return nil
}

func (k *Keychain) read(item string) (string, error) {
	return k.system.pass(func() (string, error) { return keyring.Get(k.service, item) })
}

func (k *Keychain) write(item, value string) error {
	_, err := k.system.pass(func() (string, error) { return "", keyring.Set(k.service, item, value) })
	return err
}

func (k *Keychain) remove(item string) error {
	_, err := k.system.pass(func() (string, error) { return "", keyring.Delete(k.service, item) })
	return err
}
