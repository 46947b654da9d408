package runner

import (
	"context"
	"io"
	"time"

	"runboard/backend/api"
	"runboard/backend/policy"
	"runboard/backend/proc"
	"runboard/backend/store"
)

// Spec describes a run: what starts, where, with what rights, and for how long.
type Spec struct {
	// Record is what the database keeps of the run, with no secret in it. The runner fills in its status and its times.
	Record store.Run
	// Cards are credited with the run, besides the one in Record.
	Cards []string
	Job   Job
	// Confined is nil for a run with all the owner's rights.
	Confined *Confinement
	// Timeout is zero for none.
	Timeout time.Duration
	// LeftoverLife is how long after its start the run's background processes may live.
	LeftoverLife time.Duration
	// Light runs start no process of their own, so they never queue. Nor does a service.
	Light bool
	// ShareKey, if set, lets further callers find the run while it is open.
	ShareKey string
	// Line and Inputs are what Record holds masked.
	Line   string
	Inputs map[string]string
	// Note goes to the callers with the result.
	Note string
	// Terminals get the output as it is printed.
	Terminals []*Terminal
}

// Job is what a run does: either Work, or Command with its Filters.
type Job struct {
	// Command gives the run its exit code.
	Command Command
	// Filters each read the output of the one before, as in a pipeline. One that stops reading, as head does, ends nothing.
	Filters []Command
	// MergeErrors sends Command's error output where its output goes.
	MergeErrors bool

	// Work runs inside the app, as a call of another server's tool does. It returns soon after ctx
	// ends. ctx keeps the values of the call that started the run, but not its cancellation.
	Work func(ctx context.Context, run Execution) Exit
}

// Command is one program, or one line for a shell.
type Command struct {
	Scope policy.Scope
	// Program, if set, is started with no shell.
	Program *policy.Direct
	Line    string
	// Approved is set for a line that the owner approved or accepted as a whole, or that runs confined. No other
	// text reaches a real shell: any other line runs in the built-in one, which starts only what Rules cover.
	Approved bool
	Rules    []api.Rule
}

// Execution is what a job runs with.
type Execution struct {
	RunID string
	// Stdout and Stderr go to the run's log, with known secrets masked.
	Stdout, Stderr io.Writer

	stdin io.Reader
	// folderMark, if set, has the shell report the folder in which its line ended.
	folderMark string
	// cell starts the processes of a confined run.
	cell Cell
}

// Exit is how a job ended.
type Exit struct {
	Code int
	// Payload reaches waiting callers in Result, and is kept a while for those who come back.
	Payload any

	// process may have left children behind.
	process *proc.Process
}

// Steps are what the starter of a run does at the turns of its life. Each may be nil.
type Steps struct {
	// Record writes what must be committed together with the run's record, such as the spending of a grant.
	Record func(*store.Tx) error
	// Durable makes that commit wait for the disk itself.
	Durable bool
	// LeaveQueue is called when a queued run gets its slot, and may amend the record. An error ends the run unstarted.
	LeaveQueue func(ctx context.Context, run *store.Run) error
	// Prepare is called once the run has its slot. An error ends the run unstarted. What it
	// returns is called last of all before the end is recorded, and may amend the record.
	Prepare func(ctx context.Context) (over func(context.Context, *store.Run), err error)
	// Observe is called just before the job starts. What it returns is called once the
	// job is over and the record has its status, and may amend the record.
	Observe func(ctx context.Context, run store.Run) (ended func(context.Context, *store.Run))
}

// Result is how a run stands, as its callers hear it.
type Result struct {
	api.RunResult
	Payload any
}
