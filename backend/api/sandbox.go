package api

import "time"

// TopicSandbox covers a project's sandbox switch, its kept grants, and the forwarded ports.
const TopicSandbox Topic = "sandbox"

// Operations on the sandbox.
var (
	// GetSandbox runs the self-test if none has run since the app started. The project need not be open.
	GetSandbox = query[ProjectRef, Sandbox]("sandbox.status", TopicSandbox)
	// SetSandbox is the owner's switch. Turning it on runs the self-test again, and changes nothing if that fails.
	SetSandbox = command[SandboxInput, Sandbox]("sandbox.set")
	// TestSandbox runs the self-test again, as after the owner has applied a remedy.
	TestSandbox = command[ProjectRef, Sandbox]("sandbox.test")
	// SuggestHosts lists the hosts, not yet kept, of the project's remotes and the owner's package tools.
	SuggestHosts = ownerQuery[ProjectRef, []HostOffer]("sandbox.suggestHosts", noTopic)
	KeepGrant    = command[GrantInput, None]("sandbox.keep")
	RemoveGrant  = command[GrantInput, None]("sandbox.remove")
	// ListPorts lists the servers that listen inside the sandboxes of all open projects.
	ListPorts = query[None, []ForwardedPort]("sandbox.ports", TopicSandbox)
)

// Confinement says where a line runs.
type Confinement string

// The places.
const (
	ConfinedInside Confinement = "inside"
	// ConfinedPartly means that some command in the line leaves the sandbox.
	ConfinedPartly Confinement = "partly"
	// ConfinedOutside means that the line has all the owner's rights, as every line has while the sandbox is off.
	ConfinedOutside Confinement = "outside"
)

// Sandbox is the state of one project's sandbox. Runs are confined while it is both enabled and available.
type Sandbox struct {
	Enabled bool `json:"enabled"`
	// Available is the result of the self-test. If that failed, Reason gives the cause and Remedy what to do.
	Available bool   `json:"available"`
	Reason    string `json:"reason"`
	Remedy    string `json:"remedy,omitzero"`
	// Decided is false until the owner has turned the sandbox on or declined it.
	Decided bool    `json:"decided"`
	Grants  []Grant `json:"grants"`
}

// SandboxInput turns a project's sandbox on or off.
type SandboxInput struct {
	Project string `json:"project"`
	Enabled bool   `json:"enabled"`
	// Hosts are kept for the project once the sandbox is on. Each is the Host of a HostOffer.
	Hosts []string `json:"hosts,omitzero"`
}

// HostOffer is a host, or localhost:PORT, that the project's ordinary work is likely to need.
type HostOffer struct {
	Host string `json:"host"`
	// Tools are the programs that are configured with it.
	Tools []string `json:"tools"`
}

// NeedKind is a kind of thing that a confined run does not have unless the owner grants it.
type NeedKind string

// The kinds, each with the form of its name.
const (
	// NeedHost is named by a host's name or IP address.
	NeedHost NeedKind = "host"
	// NeedAddress is a private address to which an allowed name leads, as in "registry.example at 10.0.0.5".
	NeedAddress NeedKind = "address"
	// NeedPort is a server of the owner's, as in "localhost:5432".
	NeedPort NeedKind = "port"
	// NeedFolder is named by the whole path of a folder to write to.
	NeedFolder NeedKind = "folder"
	// NeedSignIn is named by the path of a package tool's settings file, or by a variable, as in "$NPM_TOKEN".
	NeedSignIn NeedKind = "sign-in"
	// NeedOutside lets one line run unconfined, and is named by that line.
	NeedOutside NeedKind = "outside"
)

// Need is one thing beyond the sandbox.
type Need struct {
	Kind NeedKind `json:"kind"`
	Name string   `json:"name"`
}

// Grant is a need that the owner has allowed for good.
type Grant struct {
	Need Need `json:"need"`
	// Everywhere is set for a grant that holds in all projects.
	Everywhere bool      `json:"everywhere"`
	KeptAt     time.Time `json:"kept_at"`
}

// GrantInput names a grant. To keep one, the need's kind may be left empty, and is then told from its name.
type GrantInput struct {
	Project    string `json:"project"`
	Need       Need   `json:"need"`
	Everywhere bool   `json:"everywhere,omitzero"`
}

// Block is something that the sandbox seems to have refused a run.
type Block struct {
	Need Need `json:"need"`
	// Evidence is the line of output that suggests it. It is empty where the refusal is certain.
	Evidence string `json:"evidence,omitzero"`
}

// ForwardedPort is a server that listens inside a working tree's sandbox.
type ForwardedPort struct {
	Project string `json:"project"`
	// Cwd is the working tree, and Card the card that it belongs to or that started the latest run there.
	Cwd  string `json:"cwd"`
	Card string `json:"card,omitzero"`
	// Inside is the number that runs use, and Owner the one at which it answers on the owner's localhost.
	Inside int `json:"inside"`
	Owner  int `json:"owner"`
}

// Exit is a command of a confined run that left the sandbox.
type Exit struct {
	Command string `json:"command"`
	// AllowedBy is the owner, or the rule that let it out.
	AllowedBy string `json:"allowed_by"`
	// ExitCode is missing if the command had not ended when its run did.
	ExitCode *int `json:"exit_code,omitzero"`
}
