package hooks

import (
	"errors"
	"io"
)

// Only Codex needs a relay, and its shell cannot be gated on Windows.
var errNoRelay = errors.New("Runboard cannot gate the shell of Codex on Windows.")

func (Call) startRelay(event, []string) (string, error) { return "", errNoRelay }

// Relay is not available on Windows.
func (Route) Relay(string, []string) error { return errNoRelay }

// Collect is not available on Windows.
func Collect(_ string, _, stderr io.Writer) int {
	_, _ = io.WriteString(stderr, errNoRelay.Error()+"\n")
	return 1
}
