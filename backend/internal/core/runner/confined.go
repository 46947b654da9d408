package runner

import (
	"errors"
	"strings"

	"runboard/backend/api"
	"runboard/backend/policy"
	"runboard/backend/proc"
	"runboard/backend/store"
)

// Confinement says that a run's processes start in the sandbox, and with what rights.
type Confinement struct {
	// Tree is the working tree, to which the run may write.
	Tree string
	// Needs are what this run may have beyond the usual: the project's kept grants, and what its call asked for.
	Needs []api.Need
	// Exits are the commands of its line that can be seen to leave. AllowedBy is set if the owner
	// has allowed that line, which covers those commands when they are reached.
	Exits     []policy.Exit
	AllowedBy string
}

// Sandbox confines runs.
type Sandbox interface {
	// Admit is called just before a confined run's job starts.
	Admit(Guest) Cell
}

// Guest is a confined run, as the sandbox knows it.
type Guest struct {
	Record store.Run
	Confinement
	// Hold stops the clock of the run's time limit until release is called, and tells its callers what it waits for.
	Hold func(what string) (release func())
	// PortsChanged must be called when Cell.OwnersAddress may have a new answer.
	PortsChanged func()
}

// Cell is one run's place in the sandbox.
type Cell interface {
	// Start is the Supervisor's Start, confined. assignments are the line's own NAME=value words.
	Start(spec proc.Spec, assignments []string) (*proc.Process, error)
	// OwnersAddress turns an address that the run printed into one that works for the
	// owner, or into "" while there is none. It must not block or call the runner.
	OwnersAddress(printed string) string
	// End is called once the job is over and the record has its status, and may amend the record.
	// output gives the start and the end of what the run printed. What the run left in the background stays confined.
	End(record *store.Run, output func() (stdout, stderr string))
}

// admit gives a confined run its cell, and nil for any other.
func (r *Runner) admit(run *Run, record store.Run) Cell {
	if run.Spec.Confined == nil {
		return nil
	}
	cell := Cell(noSandbox{})
	if r.parts.Sandbox != nil {
		cell = r.parts.Sandbox.Admit(Guest{
			Record: record, Confinement: *run.Spec.Confined,
			Hold: func(what string) func() { return r.hold(run, what) }, PortsChanged: func() { r.portsChanged(run) },
		})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	run.cell = cell
	return cell
}

// noSandbox keeps a run that must be confined from starting in a runner that cannot confine it.
type noSandbox struct{}

func (noSandbox) Start(proc.Spec, []string) (*proc.Process, error) {
	return nil, errors.New("there is no sandbox to run it in")
}
func (noSandbox) OwnersAddress(string) string             { return "" }
func (noSandbox) End(*store.Run, func() (string, string)) {}

func (r *Runner) hold(run *Run, what string) (release func()) {
	change := func(delta int) {
		r.mu.Lock()
		if run.holds == nil {
			run.holds = map[string]int{}
		}
		run.holds[what] += delta
		if run.holds[what] == 0 {
			delete(run.holds, what)
		}
		project := run.record.Project
		run.tellTerminalsOfHolds()
		r.mu.Unlock()
		r.parts.Bus.Changed(project, api.TopicRuns)
	}
	change(1)
	return func() { change(-1) }
}

func (r *Runner) isHeld(run *Run) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(run.holds) > 0
}

// portsChanged tells the callers and the screens of a run whose address may have become another.
func (r *Runner) portsChanged(run *Run) {
	r.mu.Lock()
	run.wake()
	now := run.view()
	r.mu.Unlock()
	r.parts.Bus.Changed(now.Project, api.TopicRuns)
	r.parts.Bus.Changed("", api.TopicStatus)
}

// wordOutside says what needed the owner's full rights. Git also complains of its settings after everyday
// work on branches that did succeed, and an agent that is not told so asks the owner for nothing.
func wordOutside(evidence string) string {
	if strings.Contains(evidence, "config file") {
		return "a change to git's settings, which are read-only (a branch is made, renamed or deleted all the same, and `git push -u` sets its upstream)"
	}
	return "something that only the owner's full rights allow"
}

// howToAsk words what the sandbox refused a run, for its caller.
func howToAsk(blocked []api.Block) string {
	if len(blocked) == 0 {
		return ""
	}
	var refused, needs []string
	for _, block := range blocked {
		name := block.Need.Name
		switch block.Need.Kind {
		case api.NeedFolder:
			refused = append(refused, "a write in "+name)
		case api.NeedSignIn:
			refused = append(refused, "the sign-in in "+name)
		case api.NeedOutside:
			refused, name = append(refused, wordOutside(block.Evidence)), string(api.NeedOutside)
		case api.NeedAddress:
			refused = append(refused, "a connection to the private address of "+name)
			name, _, _ = strings.Cut(name, " ")
		default:
			refused = append(refused, "a connection to "+name)
		}
		needs = append(needs, name)
	}
	list, _ := api.Marshal(needs) // A list of strings always encodes.
	return "The sandbox seems to have refused " + strings.Join(refused, "; ") + ". If the work needs that, and the owner has not denied it, " +
		"call run_command again with needs " + string(list) + " and a reason, which asks the owner. Do not work around it."
}
