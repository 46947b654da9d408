package confinement

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/sandbox"
)

// backgroundSuffix follows a run's id in the name of the snapshot that covers what the run left in the background.
const backgroundSuffix = " background"

// watchBackground records what a finished run's leftovers change, until end is called.
// That is not offered for undo. It is how the owner hears of a file that their other tools execute.
func (r *Run) watchBackground(processes []*sandbox.Run) (end func()) {
	if !slices.ContainsFunc(processes, func(process *sandbox.Run) bool { return process.Lingering() }) {
		return func() {}
	}
	endSnapshot, err := r.confinement.parts.Undo.Begin(context.Background(), r.Record.RunID+backgroundSuffix, r.Tree)
	if err != nil {
		slog.Warn("snapshot for a run's background processes", "run", r.Record.RunID, "error", err)
		return func() {}
	}
	return func() { endSnapshot(context.Background()) }
}

// FilesChanged tells the owner if a confined run changed a file that their other tools would execute outside the sandbox.
func (c *Confinement) FilesChanged(change feed.FilesChanged) {
	run, found, err := c.parts.DB.Run(strings.TrimSuffix(change.RunID, backgroundSuffix))
	if !found {
		slog.Error("find the run that changed files", "run", change.RunID, "error", err)
		return
	}
	// Runboard's own files do nothing until the owner has reviewed them, and the app itself writes to them.
	executed := slices.DeleteFunc(sandbox.ExecutedByOthers(run.Cwd, change.Paths), func(path string) bool { return strings.HasPrefix(path, ".agent/") })
	if len(executed) == 0 {
		return
	}
	const mostNamed, longestCommand = 5, 60
	named := strings.Join(executed[:min(len(executed), mostNamed)], ", ")
	if len(executed) > mostNamed {
		named += fmt.Sprintf(" and %d more", len(executed)-mostNamed)
	}
	command := []rune(strings.Join(strings.Fields(run.Command), " "))
	if len(command) > longestCommand {
		command = append(command[:longestCommand], '…')
	}
	c.parts.Projects.Warn(api.Notice{RunID: run.RunID, Message: c.parts.Masker.String(fmt.Sprintf(
		"%s changed in %s while “%s” ran. Your other tools run or obey such files outside the sandbox, so look before you use them there.",
		named, run.Cwd, string(command)))})
}
