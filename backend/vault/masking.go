package vault

import (
	"strings"

	"runboard/backend/api"
	"runboard/backend/secrets"
)

// MaskAll reads every secret, so that output never shows one that no server has
// used yet. If the keychain is locked, the system may ask the owner to unlock it.
func (v *Vault) MaskAll() error {
	for _, secret := range v.owners() {
		if _, err := v.Value(secret); api.IsCode(err, api.CodeUnavailable) {
			return err
		}
	}
	v.allMasked.Store(true)
	return nil
}

// CatchUp does what MaskAll does, but only if that needs no dialog. It reports
// whether every secret is masked, and costs nothing once that is so.
func (v *Vault) CatchUp() bool {
	if v.allMasked.Load() {
		return true
	}
	return (len(v.owners()) == 0 || v.keychain.Unlocked()) && v.MaskAll() == nil
}

// mask hides a value that has just been read or stored, or else notes that it is too weak for that.
func (v *Vault) mask(project, name, value string) {
	if strings.HasPrefix(name, InternalPrefix) {
		return
	}
	v.masker.Add(value)
	v.mu.Lock()
	defer v.mu.Unlock()
	if at := v.index(project, name); at >= 0 {
		v.names[at].Weak = secrets.Weak(value)
	}
}
