package judge

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/checkline"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/policy"
)

// planDressedCheck plans a line such as `npm test 2>&1 | tail -20` as the action
// inside it, so that the run is proof. asLine is the plan of the line as any other
// command. The result is nil if the line is no such thing.
//
// The check runs as a process of its own, because a shell would report only the
// exit code of the last filter.
func (j *Judge) planDressedCheck(ctx context.Context, project *workspace.Project, inForce *workspace.Policy, call Call, asLine *Plan) *Plan {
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
	plan, err := j.planEntry(ctx, project, inForce, entry, call)
	if err != nil || plan.Verdict.Verdict == api.OutcomeDeny || plan.Verdict.Verdict == api.OutcomeInvalid {
		return nil
	}

	scope := j.parts.Scopes.Of(project.Root, call.Root)
	filters, used, covered := coveredFilters(inForce, line, scope)
	switch {
	case covered && plan.Verdict.Verdict == api.OutcomeRun:
		plan.Verdict, plan.Used = allowed(call.Command, plan.Verdict.Reason), used
	case outcome == api.OutcomeRun && !asLine.Job.Command.Approved, !runner.BashTakes(scope, call.Command):
		return nil // The filters need a shell, and only a line that the owner approved, or that is confined, gets a real one.
	default:
		plan.Verdict, plan.Always, plan.Remember, plan.LineID = asLine.Verdict, asLine.Always, asLine.Remember, asLine.LineID
		filters = nil
		if line.Rest != "" {
			filters = []runner.Command{{Scope: inFolder(scope, line.Dir), Line: line.Rest, Approved: true}}
		}
	}

	// It keeps the line's key, so that a grant holds whether or not a new rule changes how the line is run.
	plan.Key, plan.Command, plan.keyedAsLine = asLine.Key, call.Command, true
	plan.Job.Filters, plan.Job.MergeErrors = filters, line.MergesErrors
	if len(filters) > 0 {
		plan.Note = fmt.Sprintf("This counts as the action %q, so exit_code is its own and not the pipe's.", entry.Action.Name)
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
func coveredFilters(inForce *workspace.Policy, line checkline.Line, scope policy.Scope) (stages []runner.Command, used []api.Rule, covered bool) {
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
		stages = append(stages, runner.Command{Scope: moved, Program: program})
	}
	return stages, judged.Used, true
}
