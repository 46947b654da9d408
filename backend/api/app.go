package api

import "time"

// Operations on the app as a whole.
var (
	GetStatus    = query[None, Status]("app.status", TopicStatus, TopicRuns, TopicRequests, TopicProjects, TopicServers)
	GetSettings  = query[None, Settings]("app.settings", TopicStatus)
	SaveSettings = command[Settings, Settings]("app.saveSettings")
	// Listen moves the exec server to another loopback address and remembers it.
	Listen = command[Address, Status]("app.listen")
	// Show brings the window forward or, with no window, gives a browser address.
	Show = command[ShowInput, Shown]("app.show")
	// Quit is refused as a conflict while agents are connected or runs are open, unless forced.
	Quit          = command[QuitInput, None]("app.quit")
	GetToken      = command[None, Token]("app.token")
	DismissNotice = command[NoticeRef, None]("app.dismissNotice")
	// OpenInEditor opens a file of the project in the owner's editor.
	OpenInEditor = command[FileLocation, None]("app.openInEditor")
	// OpenFolder opens a card's worktree, or the project if it has none, in the owner's editor or terminal.
	OpenFolder = command[OpenFolderInput, None]("app.openFolder")
)

// Status is the state of the running app.
type Status struct {
	Version string `json:"version"`
	// Running is false when a command opened the data itself.
	Running bool   `json:"running"`
	PID     int    `json:"pid"`
	Window  bool   `json:"window"`
	DataDir string `json:"data_dir"`
	Listen  string `json:"listen"`
	// URL is the exec server's address. It is empty while ListenError is set.
	URL         string `json:"url"`
	ListenError string `json:"listen_error,omitzero"`
	// MCP counts the other servers, as in "2/3 server(s), 14 tool(s)".
	MCP      string   `json:"mcp"`
	Projects []string `json:"projects"`
	Pending  int      `json:"pending"`
	// OpenRuns are queued or running, services included.
	OpenRuns []Run    `json:"open_runs"`
	Clients  []Client `json:"clients"`
	Notices  []Notice `json:"notices"`
}

// Client is an agent that has called the exec server and still lives.
type Client struct {
	Name     string    `json:"name"`
	Project  string    `json:"project,omitzero"`
	LastSeen time.Time `json:"last_seen"`
}

// Notice is something that the owner should know and can dismiss.
type Notice struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	// OpenProject is a repository that an agent asked for and that is not open.
	OpenProject string `json:"open_project,omitzero"`
	// RunID is the run that it is about.
	RunID string `json:"run_id,omitzero"`
}

// NoticeRef names a Notice.
type NoticeRef struct {
	ID string `json:"id"`
}

// Theme is the colour scheme.
type Theme string

// The themes.
const (
	ThemeSystem Theme = "system"
	ThemeLight  Theme = "light"
	ThemeDark   Theme = "dark"
)

// Settings are the owner's choices for all projects.
type Settings struct {
	RunTimeoutSeconds int `json:"run_timeout_seconds"`
	// MaxTimeoutSeconds is the most that a caller may ask for.
	MaxTimeoutSeconds int   `json:"max_timeout_seconds"`
	MaxRuns           int   `json:"max_runs"`
	RunOutputMiB      int   `json:"run_output_mib"`
	TotalOutputMiB    int   `json:"total_output_mib"`
	Theme             Theme `json:"theme"`
	// Editor is a command with {file} and {line}; empty picks one found on PATH.
	Editor       string `json:"editor"`
	StartAtLogin bool   `json:"start_at_login"`
	// SnapshotsMiB bounds the snapshots that undo needs. Saving 0 leaves it as it is.
	SnapshotsMiB int `json:"snapshots_mib"`
	// Terminal is a command, which may have {dir}; empty picks one found on PATH.
	Terminal string `json:"terminal,omitzero"`
}

// Address is a host and port.
type Address struct {
	Address string `json:"address"`
}

// ShowInput optionally names a folder to open first.
type ShowInput struct {
	Project string `json:"project,omitzero"`
	// Browser asks for a browser address even if there is a window.
	Browser bool `json:"browser,omitzero"`
}

// Shown says where the owner can see the app.
type Shown struct {
	Window     bool   `json:"window"`
	BrowserURL string `json:"browser_url,omitzero"`
}

// QuitInput confirms a Quit.
type QuitInput struct {
	Force bool `json:"force,omitzero"`
}

// Token is the exec server's bearer token.
type Token struct {
	Token string `json:"token"`
}

// OpenFolderInput names a card, and asks for the editor unless Terminal is set.
type OpenFolderInput struct {
	Project  string `json:"project"`
	Card     string `json:"card"`
	Terminal bool   `json:"terminal,omitzero"`
}

// FileLocation is a place that output named. File may be relative to the run's directory.
type FileLocation struct {
	Project string `json:"project"`
	RunID   string `json:"run_id,omitzero"`
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
}
