//go:build agents

// Package realagents drives the real coding agents against the real app and a mock model.
package realagents

import (
	"testing"

	"runboard/app/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }
