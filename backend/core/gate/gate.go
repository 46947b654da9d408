// Package gate is the one way that anything gets run: judge the call, park it
// for the owner if need be, record it, run it, and answer whoever waits.
//
// A decision is on disk before it takes effect, a run is recorded before it
// starts, and one grant starts one run. When in doubt, nothing runs.
//
// Commands and actions are built in. Other kinds of call plug in as a Planner.
package gate

import (
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/core/prefs"
	"runboard/backend/core/workspace"
	"runboard/backend/events"
	"runboard/backend/proc"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

const (
	maxQueued           = 256
	maxParkedPerProject = 200
	answerLifetime      = time.Hour
	requestLifetime     = 24 * time.Hour
)

// Call is what a caller asks for. A parked one is stored, and planned again after a restart.
type Call struct {
	Kind    api.CallKind `json:"kind"`
	Project string       `json:"project"`
	// Root is where it runs: the project's root or a worktree of it.
	Root   string `json:"root"`
	Client string `json:"client"`
	Card   string `json:"card,omitzero"`
	Reason string `json:"reason,omitzero"`
	// ByOwner is set for the owner's own press of a button.
	ByOwner bool `json:"by_owner,omitzero"`
	// Replaces names a run that is stopped once this call may start.
	Replaces string `json:"replaces,omitzero"`

	Command        string            `json:"command,omitzero"`
	TimeoutSeconds float64           `json:"timeout_seconds,omitzero"`
	Action         string            `json:"action,omitzero"`
	Inputs         map[string]string `json:"inputs,omitzero"`
	Server         string            `json:"server,omitzero"`
	Tool           string            `json:"tool,omitzero"`
	Arguments      json.RawMessage   `json:"arguments,omitzero"`
}

// Planner judges a call afresh and says how it would run. It runs nothing.
// An error means that the call is invalid, or cannot be judged now.
type Planner func(ctx context.Context, project *workspace.Project, call Call) (*Plan, error)

// Plan is a judged call.
type Plan struct {
	// Key is equal, within a kind and a root, for calls that would do the same. A grant holds only for its Key.
	Key     string
	Verdict api.Verdict
	// Command is what the runs table and, unless Tool is set, the dialog show.
	Command string
	// Tool and Arguments are shown in the dialog for a call that is no command.
	Tool, Arguments string
	// DecidedBy names the rule behind a run or a deny verdict.
	DecidedBy string
	// Always says what "Always" does, and Remember does it, returning what it saved. Both may be unset.
	Always   string
	Remember func(by string, answer api.AnswerInput) (saved string, err error)
	// Timeout is zero for none.
	Timeout time.Duration
	// Light calls start no process of their own, so they never queue.
	Light bool
	// Execute returns when the work is over, and soon after ctx ends. ctx keeps
	// the values of the call that started the run, but not its cancellation.
	Execute func(ctx context.Context, run Execution) Exit

	policy  *workspace.Policy
	used    []api.Rule
	lineID  string
	action  *api.Action
	inputs  map[string]string
	perCard bool
	tree    string
	askRule string
	note    string
	dressed bool
}

// Execution is what a plan runs with.
type Execution struct {
	RunID string
	// Approved is set when the owner's answer, not a rule, lets it run.
	Approved bool
	// Stdout and Stderr go to the run's log, with known secrets masked.
	Stdout, Stderr io.Writer

	// stdin, if set, is what the process reads.
	stdin io.Reader
}

// Exit is how an execution ended.
type Exit struct {
	Code int
	// Payload reaches waiting callers in Result, and is kept a while for those who come back.
	Payload any

	// process may have left children behind.
	process *proc.Process
}

// Result is the answer to a call.
type Result struct {
	api.RunResult
	Payload any
	// OwnerNote is what the owner wrote when they denied the call.
	OwnerNote string
}

// Hooks let other features take part. Set them before Start; each may be nil.
type Hooks struct {
	// Guard runs before a call is parked or started, and again when a grant is spent. An error refuses it.
	Guard func(ctx context.Context, project *workspace.Project, call Call, plan *Plan) error
	// Card gives the values of the card that a call names, or an error if there is none such.
	Card func(project *workspace.Project, card string) (actions.CardValues, error)
	// CardRoot gives the worktree of a card that has its own, else "".
	CardRoot func(project *workspace.Project, card string) string
	// Fingerprint identifies the files under root that an action's proof depends on.
	Fingerprint func(ctx context.Context, project *workspace.Project, root string, action api.Action) (string, error)
	// Observe is called just before a check's process starts, and the function that it returns once
	// the process has ended, before the tree is fingerprinted again and the end is recorded. Both may block.
	Observe func(ctx context.Context, project *workspace.Project, run store.Run, action api.Action) (ended func(context.Context))
	// RunChanged hears of each run that was queued, started or ended, once that is recorded. It must not block.
	RunChanged []func(store.Run)
}

// Parts are what a gate works with.
type Parts struct {
	DB         *store.Store
	Bus        *events.Bus
	Prefs      *prefs.Prefs
	Workspace  *workspace.Workspace
	Logs       *runlog.Logs
	Supervisor *proc.Supervisor
	Env        *shellenv.Cache
	Masker     *secrets.Masker
	// Worker is the program to start as the shell worker.
	Worker string
}

// Gate is safe for concurrent use.
type Gate struct {
	Parts
	Hooks    Hooks
	planners map[api.CallKind]Planner
	runEnvs  sync.Map // project root → runEnv

	// admission orders the changes of state that are written to the database. Take it before mu.
	admission sync.Mutex
	mu        sync.Mutex
	tickets   map[string]*ticket // by run id, until the end is recorded
	requests  map[string]*ticket // by key: parked, or holding an answer
	shared    map[string]*ticket // by share key: open runs of actions
	queue     []*ticket
	busySlots int
	lingering map[string]*leftovers
	payloads  payloads
	closed    bool

	closing chan struct{}
	working sync.WaitGroup
}

// New makes a gate. Set its hooks and planners, then Start it.
func New(parts Parts) *Gate {
	g := &Gate{
		Parts: parts, closing: make(chan struct{}), lingering: map[string]*leftovers{},
		tickets: map[string]*ticket{}, requests: map[string]*ticket{}, shared: map[string]*ticket{},
	}
	g.planners = map[api.CallKind]Planner{api.CallCommand: g.planCommand, api.CallAction: g.planAction}
	parts.Workspace.Closing = g.refuseWhileRunning
	return g
}

// Plug adds the planner of a further kind of call. Actions of kind mcp go to that of api.CallTool.
func (g *Gate) Plug(kind api.CallKind, planner Planner) { g.planners[kind] = planner }

// RootFor gives where the owner's runs for a card start.
func (g *Gate) RootFor(project *workspace.Project, card string) string {
	if card != "" && g.Hooks.CardRoot != nil {
		if root := g.Hooks.CardRoot(project, card); root != "" {
			return root
		}
	}
	return project.Root
}
