//go:build !linux

package apptest

import "testing"

// freeAddress leaves the choice of a port to the system.
func freeAddress(testing.TB) string { return "127.0.0.1:0" }
