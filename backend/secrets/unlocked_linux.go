package secrets

import ss "github.com/zalando/go-keyring/secret_service"

// Unlocked reports whether reading a secret now would neither fail nor open a dialog.
func (k *Keychain) Unlocked() bool {
	_, err := k.system.pass(func() (string, error) {
		service, err := ss.NewSecretService()
		if err != nil {
			return "", err
		}
		locked, err := service.GetLoginCollection().GetProperty("org.freedesktop.Secret.Collection.Locked")
		if err == nil && locked.Value() != false {
			err = errLocked
		}
		return "", err
	})
	return err == nil
}
