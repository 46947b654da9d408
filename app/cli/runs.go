package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runboard/app/host"
	"runboard/backend/api"
	"runboard/backend/client"
)

// As timeout(1) has them.
const (
	exitTimedOut exitCode = 124
	exitNoCode   exitCode = 125
)

func init() { commands = append(commands, runCommand, runsCommand, logCommand, stopCommand) }

func runCommand(s *session) *cobra.Command {
	var inputs []string
	press := api.RunActionInput{Inputs: map[string]string{}}
	command := &cobra.Command{
		Use: "run ACTION", Short: "Run an action and stream its output", Args: cobra.ExactArgs(1),
		Long: "Run an action and stream its output. Exits with the run's code, 124 on a timeout, and 125 when there is none.",
		RunE: func(_ *cobra.Command, args []string) error {
			for _, input := range inputs {
				name, value, ok := strings.Cut(input, "=")
				if !ok {
					return usageError{fmt.Errorf("--input takes NAME=VALUE, not %q", input)}
				}
				press.Inputs[name] = value
			}
			press.Name = args[0]
			run, err := s.runAction(press)
			switch {
			case err != nil:
				return err
			case s.json:
				if err := printJSON(run); err != nil {
					return err
				}
			case run.Error != "":
				say("runboard: %s", run.Error)
			}
			switch {
			case run.ExitCode != nil:
				return exitCode(*run.ExitCode)
			case run.Status == api.StatusTimedOut:
				return exitTimedOut
			}
			return exitNoCode
		},
	}
	command.Flags().StringVar(&press.Card, "card", "", "the `id` of the card that it is for")
	command.Flags().StringArrayVar(&inputs, "input", nil, "an input, as `NAME=VALUE`")
	return command
}

func (s *session) runAction(press api.RunActionInput) (run api.Run, err error) {
	app, err := s.claim(host.Options{Mode: host.OneRun})
	if err != nil {
		return run, err
	}
	project, err := s.openProject()
	if err != nil {
		return run, err
	}
	if press.Project, err = s.dir(); err != nil { // In a worktree, it runs there.
		return run, err
	}
	pressed := time.Now().Add(-time.Millisecond)
	result, err := client.Call(s.ctx, app, api.RunAction, press)
	unrecorded := func(status api.RunStatus, message string) api.Run {
		return api.Run{
			RunID: result.RunID, Project: project, Kind: api.CallAction, Action: press.Name, Card: press.Card,
			Status: status, Error: message, CreatedAt: pressed.UTC(),
		}
	}
	if err != nil || result.RunID == "" {
		return unrecorded(result.Status, result.Error), err
	}
	ref := api.RunRef{RunID: result.RunID}
	if result.Status == api.StatusPending {
		advice := fmt.Sprintf("This needs your approval: `runboard approve %s`, or `runboard trust` to review what waits.", result.RequestID)
		if s.opened != nil {
			return unrecorded(result.Status, advice+" Then run it again."), nil
		}
		say("This needs your approval. Answer in the app, or with `runboard approve %s`.", result.RequestID)
	}
	var out io.Writer = os.Stdout
	if s.json {
		out = os.Stderr
	}
	err = copyLog(s.ctx, app, result.RunID, true, out)
	ctx := context.WithoutCancel(s.ctx)
	run, readErr := client.Call(ctx, app, api.GetRun, ref)
	// Ctrl-C ends the run, unless it was somebody else's that this call only joined.
	if s.ctx.Err() != nil && readErr == nil && run.CreatedAt.After(pressed) {
		return client.Call(ctx, app, api.StopRun, ref)
	}
	if err = cmp.Or(readErr, err); err != nil {
		return unrecorded(api.StatusInterrupted, err.Error()), nil
	}
	return run, nil
}

func copyLog(ctx context.Context, app client.Client, runID string, follow bool, out io.Writer) error {
	for offset := int64(0); ctx.Err() == nil; {
		page, err := client.Call(ctx, app, api.ReadLog, api.LogInput{RunID: runID, Offset: offset, Wait: follow})
		if err != nil {
			return err
		}
		if _, err := io.WriteString(out, page.Text); err != nil {
			return err
		}
		if page.Done || !follow && (page.Next >= page.Size || page.Next == offset) {
			return nil
		}
		offset = page.Next
	}
	return ctx.Err()
}

func runsCommand(s *session) *cobra.Command {
	var page api.RunsInput
	var all bool
	command := &cobra.Command{
		Use: "runs", Short: "List runs, newest first", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) (err error) {
			if page.Limit < 1 {
				return usageError{errors.New("--limit must be at least 1")}
			}
			if !all {
				if page.Project, err = s.projectIfAny(); err != nil {
					return err
				}
			}
			runs, err := call(s, api.ListRuns, page)
			switch {
			case err != nil:
				return err
			case s.json:
				return printJSON(runs)
			case len(runs) == 0:
				show("No runs yet.")
				return nil
			}
			var rows [][]string
			for _, run := range runs {
				took := (time.Duration(run.DurationMS) * time.Millisecond).String()
				rows = append(rows, []string{run.RunID, describeStatus(run), took, run.Client, run.Card, run.Command})
			}
			return printTable([]string{"RUN", "STATUS", "TOOK", "CLIENT", "CARD", "COMMAND"}, rows)
		},
	}
	command.Flags().IntVar(&page.Limit, "limit", 100, "list at most `N`")
	command.Flags().BoolVar(&all, "all", false, "list the runs of every project")
	return command
}

func describeStatus(run api.Run) string {
	if run.ExitCode != nil {
		return fmt.Sprintf("exit %d", *run.ExitCode)
	}
	return string(run.Status)
}

func logCommand(s *session) *cobra.Command {
	var follow bool
	command := &cobra.Command{
		Use: "log RUN_ID", Short: "Print a run's stored output", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			app, err := s.app()
			if err != nil {
				return err
			}
			// With no app running, nothing more can come.
			follow = follow && s.opened == nil
			if !s.json {
				return copyLog(s.ctx, app, args[0], follow, os.Stdout)
			}
			var text strings.Builder
			if err := copyLog(s.ctx, app, args[0], follow, &text); err != nil {
				return err
			}
			return printJSON(map[string]string{"run_id": args[0], "output": text.String()})
		},
	}
	command.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing until the run ends")
	return command
}

func stopCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "stop RUN_ID", Short: "Stop a run with everything it started", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			run, err := call(s, api.StopRun, api.RunRef{RunID: args[0]})
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(run)
			}
			show("%s: %s", run.RunID, describeStatus(run))
			return nil
		},
	}
}
