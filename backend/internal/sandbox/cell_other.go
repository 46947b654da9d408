//go:build !linux && !darwin

package sandbox

import (
	"time"

	"runboard/backend/internal/sandbox/layout"
)

const watchInterval = time.Second

var systemRules []layout.Rule

var noSandbox = Status{
	Cause:  "Runboard has no sandbox on this system.",
	Remedy: "Commands keep asking. On Windows, Runboard for Linux can run inside WSL 2.",
}

func openCell(*tree) (cell, error) { return nil, noSandbox }

func checkSystem(*Sandbox) error { return noSandbox }

func diagnose(error) Status { return noSandbox }
