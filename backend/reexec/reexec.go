// Package reexec is the entry point of the helpers that Runboard starts by running its own program again.
package reexec

import (
	"runboard/backend/internal/sandbox"
	"runboard/backend/shellworker"
)

// MainIfAsked becomes a helper, and never returns, if the process was started as one. Call it first in main.
func MainIfAsked() {
	shellworker.MainIfAsked()
	sandbox.MainIfAsked()
}
