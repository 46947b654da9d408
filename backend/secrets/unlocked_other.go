//go:build !linux

package secrets

import "runtime"

// Unlocked reports whether reading a secret now would neither fail nor open a
// dialog. Windows has no lock. On macOS, the only way to find out is to read.
func (k *Keychain) Unlocked() bool { return runtime.GOOS == "windows" }
