package secrets

import (
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"runboard/backend/api"
	"runboard/backend/secrets/keyringtest"
)

func TestRealKeychain(t *testing.T) {
	env := keyringtest.Use(t)
	keychain := NewKeychain("one")
	for _, value := range []string{"short", strings.Repeat("né\n", 1000), partsMark + "x 2", "again"} {
		if err := keychain.Set("TOKEN", value); err != nil {
			t.Fatal(err)
		}
		if got, err := NewKeychain("one").Get("TOKEN"); got != value || err != nil {
			t.Fatalf("read %.20q, %v; want %.20q", got, err, value)
		}
	}
	if _, err := NewKeychain("two").Get("TOKEN"); !errors.Is(err, ErrNotFound) {
		t.Fatalf("another namespace: %v", err)
	}

	if err := keychain.Set("LONG", strings.Repeat("x", partBytes+1)); err != nil {
		t.Fatal(err)
	}
	head, _ := keychain.read("LONG")
	if err := keychain.Delete("LONG"); err != nil {
		t.Fatal(err)
	}
	for _, item := range []string{"LONG", partNames("LONG", head)[0], partNames("LONG", head)[1]} {
		if _, err := keychain.Get(item); !errors.Is(err, ErrNotFound) {
			t.Fatalf("%s after Delete: %v", item, err)
		}
	}

	wasUnlocked := keychain.Unlocked()
	keyringtest.Lock(t, env)
	if !wasUnlocked || keychain.Unlocked() {
		t.Fatalf("Unlocked is %v before locking, and %v after", wasUnlocked, keychain.Unlocked())
	}
	if _, err := NewKeychain("one").Get("TOKEN"); !errors.Is(err, errLocked) {
		t.Fatalf("locked: %v", err)
	}
	if got, _ := keychain.Get("TOKEN"); got != "again" {
		t.Fatalf("a value read before locking is %q", got)
	}
}

func TestNoSessionBus(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux needs a bus")
	}
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	if err := NewKeychain("").Set("A", "value"); !errors.Is(err, errAbsent) {
		t.Fatal(err)
	}
}

func TestAStuckCallIsTheOnlyOne(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir())
	gate, dialog := newTurnstile(10*time.Millisecond), make(chan struct{})
	var calls atomic.Int32
	call := func() (string, error) { calls.Add(1); <-dialog; return "value", nil }
	for range 5 {
		if _, err := gate.pass(call); !api.IsCode(err, api.CodeUnavailable) {
			t.Fatal(err)
		}
	}
	close(dialog)
	<-gate.overdue
	gate.limit = time.Minute
	if got, err := gate.pass(call); got != "value" || calls.Load() != 2 {
		t.Fatalf("after unlocking: %q, %v, %d calls", got, err, calls.Load())
	}
}
