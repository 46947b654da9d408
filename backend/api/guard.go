package api

// Operations on guards: scripts that run before every command and tool call, and can refuse it.
var (
	ListGuards  = query[ProjectRef, GuardList]("guards.list", TopicGuards, TopicTrust)
	SaveGuard   = command[SaveGuardInput, None]("guards.save")
	DeleteGuard = command[GuardRef, None]("guards.delete")
	// TryGuard runs one guard, saved or not, on a command that is itself not run.
	TryGuard = command[TryGuardInput, GuardAnswer]("guards.try")
)

// Guard gets the call as JSON on stdin. Exit 0 lets the call go on; any other
// exit refuses it, with what the guard printed as the reason.
type Guard struct {
	Name string `json:"name"`
	// Command is a program and its arguments, with quotes but no shell. It starts in the project's root.
	Command string `json:"command"`
	// TimeoutSeconds is 10 when zero. A guard that takes longer refuses.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
}

// GuardEntry is a guard as its screen shows it.
type GuardEntry struct {
	Guard Guard `json:"guard"`
	// Global guards serve all projects. The others are in .agent/guards.json.
	Global bool `json:"global"`
	// State is waiting for one that came from outside the app, and held for one that left the file.
	State RuleState `json:"state"`
}

// GuardList is in the order in which the guards run.
type GuardList struct {
	Guards   []GuardEntry `json:"guards"`
	Problems []Problem    `json:"problems"`
}

// SaveGuardInput adds a guard, or replaces the one named Replace in the same list.
type SaveGuardInput struct {
	Project string `json:"project"`
	Guard   Guard  `json:"guard"`
	Global  bool   `json:"global,omitzero"`
	Replace string `json:"replace,omitzero"`
}

// GuardRef names a guard.
type GuardRef struct {
	Project string `json:"project"`
	Name    string `json:"name"`
	Global  bool   `json:"global,omitzero"`
}

// TryGuardInput is a guard and a command line to show it.
type TryGuardInput struct {
	Project string `json:"project"`
	Guard   Guard  `json:"guard"`
	Command string `json:"command"`
}

// GuardAnswer is what a guard said.
type GuardAnswer struct {
	Refused bool   `json:"refused"`
	Reason  string `json:"reason,omitzero"`
	// Input is the JSON that it received.
	Input string `json:"input"`
}
