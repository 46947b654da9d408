// Package autostart registers a command to run when the user logs in.
package autostart

import (
	"errors"
	"io/fs"
	"os"
)

// Set starts argv at login from now on or, given none, no longer.
func Set(argv []string) error {
	if len(argv) > 0 {
		return register(argv)
	}
	if err := unregister(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// dataHome is passed on, so that the app starts on the data it has now.
func dataHome() string { return os.Getenv("RUNBOARD_HOME") }
