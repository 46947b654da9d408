package gate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/internal/checkline"
	"runboard/backend/policy"
)

// stage is one command of a pipeline.
type stage func(ctx context.Context, run Execution) Exit

// planDressedCheck plans a line such as `npm test 2>&1 | tail -20` as the action
// inside it, so that the run is proof. asLine is the plan of the line as any other
// command. The result is nil if the line is no such thing.
//
// The check runs as a process of its own, because a shell would report only the
// exit code of the last filter.
func (g *Gate) planDressedCheck(ctx context.Context, project *workspace.Project, inForce *workspace.Policy, call Call, asLine *Plan) *Plan {
	outcome := asLine.Verdict.Verdict
	if outcome != api.OutcomeRun && outcome != api.OutcomeAsk || len(inForce.Actions) == 0 || !strings.ContainsAny(call.Command, "|&") {
		return nil
	}
	line, ok := checkline.Split(call.Command)
	if !ok {
		return nil
	}
	entry, found := actionIn(inForce, line, call.Root)
	if !found || entry.Action.Service {
		return nil
	}
	plan, err := g.planEntry(ctx, project, inForce, entry, call)
	if err != nil || plan.Verdict.Verdict == api.OutcomeDeny || plan.Verdict.Verdict == api.OutcomeInvalid {
		return nil
	}

	scope := g.Scope(project, call.Root)
	filters, used, covered := g.coveredFilters(inForce, line, scope)
	switch {
	case covered && plan.Verdict.Verdict == api.OutcomeRun:
		plan.Verdict, plan.used = allowed(call.Command, plan.Verdict.Reason), used
	case outcome == api.OutcomeRun && asLine.lineID == "", findBash(scope) == "", len(call.Command) > maxScriptArgument:
		return nil // The filters need a shell, and only a line that the owner approved gets a real one.
	default:
		plan.Verdict, plan.Always, plan.Remember, plan.lineID = asLine.Verdict, asLine.Always, asLine.Remember, asLine.lineID
		filters = nil
		if line.Rest != "" {
			filters = []stage{func(ctx context.Context, run Execution) Exit {
				return g.runInBash(ctx, run, inFolder(scope, line.Dir), line.Rest)
			}}
		}
	}

	check := plan.Execute
	// It keeps the line's key, so that a grant holds whether or not a new rule changes how the line is run.
	plan.Key, plan.Command, plan.dressed = asLine.Key, call.Command, true
	plan.Execute = func(ctx context.Context, run Execution) Exit {
		return runPiped(ctx, run, check, filters, line.MergesErrors)
	}
	if len(filters) > 0 {
		plan.note = fmt.Sprintf("This counts as the action %q, so exit_code is its own and not the pipe's.", entry.Action.Name)
	}
	return plan
}

// actionIn finds the accepted action that a line runs. A `cd` must either lead
// to the working tree's root, or be how the action itself begins.
func actionIn(inForce *workspace.Policy, line checkline.Line, root string) (api.ActionEntry, bool) {
	if inFolder(policy.Scope{Root: root}, line.Dir).Root == root {
		return inForce.ActionForLine(line.Command)
	}
	for _, entry := range inForce.Actions {
		own, ok := checkline.Split(entry.Action.Command)
		if ok && own.Rest == "" && own.Command == line.Command && own.Dir != "" &&
			inFolder(policy.Scope{Root: root}, own.Dir).Root == inFolder(policy.Scope{Root: root}, line.Dir).Root {
			return inForce.ActionForLine(entry.Action.Command)
		}
	}
	return api.ActionEntry{}, false
}

// inFolder is scope after `cd dir`.
func inFolder(scope policy.Scope, dir string) policy.Scope {
	if filepath.IsAbs(dir) {
		scope.Root = filepath.Clean(dir)
	} else {
		scope.Root = filepath.Join(scope.Root, dir)
	}
	return scope
}

// coveredFilters gives the stages after the check, and the rules that cover them,
// if each is a covered program that needs no shell.
func (g *Gate) coveredFilters(inForce *workspace.Policy, line checkline.Line, scope policy.Scope) (stages []stage, used []api.Rule, covered bool) {
	// Rules treat some programs differently when they read from a pipe.
	judged := inForce.Set.Decide("true | "+cmp.Or(line.Rest, "true"), scope)
	if judged.Verdict.Verdict != api.OutcomeRun {
		return nil, nil, false
	}
	moved := inFolder(scope, line.Dir)
	for _, filter := range line.Filters {
		program := inForce.Set.Decide(filter, scope).Direct
		if program == nil || moved.Root != scope.Root && strings.ContainsAny(program.Argv[0], `/\`) {
			return nil, nil, false
		}
		stages = append(stages, func(ctx context.Context, run Execution) Exit { return g.runProgram(ctx, run, moved, *program) })
	}
	return stages, judged.Used, true
}

// runPiped runs check with its output passing through the filters, and gives the
// check's exit. A filter that stops reading early, as head does, does not end the
// check: the rest of its output is dropped.
func runPiped(ctx context.Context, run Execution, check stage, filters []stage, mergesErrors bool) Exit {
	run.Stderr = &lockedWriter{to: run.Stderr}
	var running sync.WaitGroup
	closeOutput := func() error { return nil }
	for i := len(filters) - 1; i >= 0; i-- {
		input, feed := io.Pipe()
		own, closeOwnOutput := run, closeOutput
		own.stdin = input
		running.Go(func() {
			if exit := filters[i](ctx, own); exit.process != nil {
				exit.process.Stop()
			}
			_, _ = input.Close(), closeOwnOutput()
		})
		run.Stdout, closeOutput = feed, feed.Close
	}
	if mergesErrors {
		run.Stderr = run.Stdout
	}
	exit := check(ctx, run)
	_ = closeOutput()
	running.Wait()
	return exit
}

// lockedWriter lets several processes share one writer.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(text)
}
