package secrets

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"runboard/backend/api"
)

const callLimit = 5 * time.Second

var (
	errLocked = api.Errorf(api.CodeUnavailable, "The keychain is locked or does not answer. Unlock it and try again.")
	errAbsent = api.Errorf(api.CodeUnavailable,
		"No keychain is running. Start one, such as GNOME Keyring or KWallet, or export the value in your shell instead.")
)

// turnstile lets one call at a time into the keychain. A call blocks for as
// long as an unlock dialog is open and cannot be cancelled, so it is left to
// finish by itself, and later calls are refused at once until it has.
type turnstile struct {
	limit   time.Duration
	mu      sync.Mutex
	overdue chan struct{}
}

func newTurnstile(limit time.Duration) *turnstile { return &turnstile{limit: limit} }

func (t *turnstile) pass(call func() (string, error)) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.overdue != nil {
		select {
		case <-t.overdue:
			t.overdue = nil
		default:
			return "", errLocked
		}
	}
	if !findSessionBus() {
		return "", errAbsent
	}
	var value string
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = call()
	}()
	select {
	case <-done:
		return value, explain(err)
	case <-time.After(t.limit):
		t.overdue = done
		return "", errLocked
	}
}

func explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, keyring.ErrNotFound):
		return ErrNotFound
	case strings.Contains(err.Error(), "failed to unlock"):
		return errLocked
	case strings.Contains(err.Error(), "org.freedesktop.secrets"):
		return errAbsent
	}
	return api.Errorf(api.CodeUnavailable, "The keychain cannot be used (%w). Check that it is running and unlocked.", err)
}

// findSessionBus reports whether the keychain can be reached. With no address
// set, the D-Bus library would launch a bus that outlives the app.
func findSessionBus() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	if address := os.Getenv(variable); address != "" && !strings.HasPrefix(address, "autolaunch:") {
		return true
	}
	socket := filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "bus")
	if _, err := os.Stat(socket); err != nil || !filepath.IsAbs(socket) {
		return false
	}
	return os.Setenv(variable, "unix:path="+socket) == nil
}
