package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/checkline"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/toolchain"
	"runboard/backend/policy"
	"runboard/backend/rpc"
	"runboard/backend/store"
)

// equip gives a planned job the tools that its folder selects, as far as its rights allow:
//
//	confined                     all of them, ahead of the system's
//	leaving an active sandbox    none, since a confined run may have written them
//	accepted or approved         behind the system's, or ahead once the owner has allowed that
//	covered by rules             none from inside the project; a line that needs one asks
func (j *Judge) equip(project *workspace.Project, in setting, call Call, plan *Plan) {
	outcome := plan.Verdict.Verdict
	if plan.Job.Work != nil || in.Active && plan.Confined == nil || outcome != api.OutcomeRun && outcome != api.OutcomeAsk {
		return
	}
	command := plan.Job.Command
	place := toolchain.Place{Project: project.Root, Root: call.Root, Dir: checkline.Folder(call.Root, command.Line), Env: command.Scope.Env}
	tools := toolchain.Find(place)
	system, pathHasProject := place.System()
	if tools.Empty() && (in.Active || !pathHasProject) {
		return
	}

	allowed := j.toolsAllowed(project.Root)
	env := tools.Last()
	if allowed || in.Active {
		env = tools.First()
	}
	equipped := func(job runner.Job) runner.Job {
		if in.Active {
			// The sandbox is set up from the owner's environment, so the tools are added only once the run is inside.
			// Its own scripts stand first on PATH there, and have to stay first.
			job.Command = afterScript(job.Command, `_runboard_first=${PATH%%:*}; `+tools.Script(true)+`PATH=$_runboard_first:$PATH; unset _runboard_first; `)
			return job
		}
		job.Command = withEnv(job.Command, env)
		if len(tools.Managers) > 0 {
			job.Command = afterScript(job.Command, tools.Script(allowed))
		}
		return job
	}
	if plan.ApprovedJob != nil {
		plan.ApprovedJob = new(equipped(*plan.ApprovedJob))
	}
	found := policy.Scope{Root: place.Dir, Env: env}
	if in.Active || command.Approved {
		plan.Job = equipped(plan.Job)
	} else if outcome == api.OutcomeRun {
		if own, isThere := ownProgramIn(plan, place, system, found); isThere {
			j.askAboutOwnProgram(project, call, plan, own)
		}
		if allowed {
			plan.Job.Command = withEnv(command, tools.Pinned())
		}
	} else if _, isThere := ownProgramIn(plan, place, system, found); isThere && len(plan.Verdict.Offer) > 0 && plan.askRule == "" {
		j.offerOnlyTheLine(project, call, plan)
	}
	for i, program := range plan.Verdict.Programs {
		if !strings.ContainsAny(program.Name, `/\`) {
			plan.Verdict.Programs[i].Path = policy.LookPath(program.Name, found)
		}
	}
}

// ownProgramIn finds the first program that a line calls by its name alone, and that comes from inside the project.
func ownProgramIn(plan *Plan, place toolchain.Place, system, found policy.Scope) (own api.Program, isThere bool) {
	for _, name := range policy.Programs(plan.Command) {
		path := policy.LookPath(name, found)
		if strings.ContainsAny(name, `/\`) || path == "" || !place.Holds(path) {
			continue
		}
		if path == policy.LookPath(name, plan.Job.Command.Scope) && policy.LookPath(name, system) == "" {
			continue // The owner put it on their own PATH, and a rule can mean no other program.
		}
		return api.Program{Name: name, Path: path}, true
	}
	return own, false
}

// askAboutOwnProgram keeps a program from inside the project from passing under a rule that gives only its name.
func (j *Judge) askAboutOwnProgram(project *workspace.Project, call Call, plan *Plan, own api.Program) {
	line := plan.Command
	if id, ok := plan.Policy.RememberedLine(line); ok {
		plan.Verdict, plan.Job = allowed(line, lineIsRemembered), *plan.ApprovedJob
		plan.DecidedBy, plan.Used, plan.LineID = "a remembered line", nil, id
		return
	}
	plan.Verdict = api.Verdict{
		Verdict: api.OutcomeAsk, Sandbox: plan.Verdict.Sandbox, Segments: []api.Segment{{Text: line, Marked: true}},
		Programs: []api.Program{own},
		Reason:   fmt.Sprintf("Here `%s` is the project's own %s, and the rule is for the system's program.", own.Name, own.Path),
	}
	j.offerOnlyTheLine(project, call, plan)
}

// offerOnlyTheLine makes "Always" remember the line, where a saved rule would leave it asking again.
func (j *Judge) offerOnlyTheLine(project *workspace.Project, call Call, plan *Plan) {
	plan.Verdict.Offer, plan.Verdict.Widths = []api.Rule{}, nil
	if plan.Remember == nil {
		return
	}
	line := plan.Command
	plan.Remember = func(by api.Actor, answer api.AnswerInput) (string, error) {
		answer.Rules = nil
		return j.keep(project, by, call, answer, workspace.Always{Line: line}, coversNothing)
	}
}

// withEnv gives a command another environment, in which its program is looked up again.
func withEnv(command runner.Command, env []string) runner.Command {
	command.Scope.Env = env
	if command.Program != nil {
		program := *command.Program
		program.Path = policy.LookPath(program.Argv[0], policy.Scope{Root: command.Scope.Root, Env: slices.Concat(env, program.Env)})
		command.Program = &program
	}
	return command
}

// afterScript makes Bash run script before a command. A program's words are quoted, so Bash reads nothing into them.
func afterScript(command runner.Command, script string) runner.Command {
	line := command.Line
	if program := command.Program; program != nil {
		line = "exec -- " + quoteWords(program.Argv)
		if len(program.Env) > 0 {
			line = "export " + quoteWords(program.Env) + "; " + line
		}
	}
	if command.Program == nil && !command.Approved || !runner.BashTakes(command.Scope, script+line) {
		return command
	}
	command.Program, command.Line, command.Approved = nil, script+line, true
	return command
}

func quoteWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i], _ = syntax.Quote(word, syntax.LangBash) // It fails only for a NUL byte, which the rules refuse.
	}
	return strings.Join(quoted, " ")
}

func toolsSetting(project string) string { return "tools_allowed:" + project }

// toolsAllowed answers no when in doubt.
func (j *Judge) toolsAllowed(project string) (allowed bool) {
	return j.parts.DB != nil && j.parts.DB.Setting(toolsSetting(project), &allowed) == nil && allowed
}

func (j *Judge) registerTools(r *rpc.Router, db *store.Store, bus *events.Bus) {
	rpc.Handle(r, api.GetTools, func(_ context.Context, in api.ToolsInput) (api.Tools, error) {
		project, err := j.parts.Projects.Peek(in.Project)
		if err != nil {
			return api.Tools{}, err
		}
		place := toolchain.Place{Project: project.Root, Root: project.Root, Dir: in.Dir, Env: j.parts.Scopes.Of(project.Root, project.Root).Env}
		if root, ok := j.parts.Projects.WorktreeOf(project, in.Dir); in.Dir != "" && ok {
			place.Root = root
		}
		found := toolchain.Find(place)
		tools := api.Tools{Allowed: j.toolsAllowed(project.Root), Path: slices.Concat(found.Own, found.Versions)}
		for _, manager := range found.Managers {
			tools.Managers = append(tools.Managers, api.Program{Name: manager.Name, Path: manager.File})
		}
		return tools, nil
	})
	rpc.Handle(r, api.AllowTools, func(_ context.Context, in api.AllowToolsInput) (api.None, error) {
		project, err := j.parts.Projects.Get(in.Project)
		if err != nil {
			return api.None{}, err
		}
		defer bus.Changed(project.Root, api.TopicRules)
		return api.None{}, db.SaveSetting(toolsSetting(project.Root), in.Allowed)
	})
}
