package sandbox

import (
	"time"

	"runboard/backend/internal/sandbox/layout"
)

// watchInterval is long because each look at the ports starts lsof.
const watchInterval = 2 * time.Second

var systemRules []layout.Rule

func openCell(t *tree) (cell, error) { return openSeatbelt(t) }

func checkSystem(*Sandbox) error {
	if layout.Real(sandboxExec) == "" {
		return Status{Cause: "This version of macOS has no sandbox-exec.", Remedy: "Leave the sandbox off, and allow commands with rules."}
	}
	return nil
}

func diagnose(err error) Status {
	return failedSelfTest(err, "Seatbelt cannot be nested, so start Runboard outside any agent's sandbox. If it fails there too, leave the sandbox off.")
}
