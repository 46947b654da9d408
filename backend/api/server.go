package api

// Operations on the owner's other MCP servers. Every change, of a state or of a
// tool list too, is announced on TopicServers.
var (
	// ListServers starts nothing and never waits for a connection or the keychain.
	ListServers = query[ProjectRef, ServerList]("servers.list", TopicServers, TopicTrust)
	// InspectServer adds what is too large for the table: tools and stderr.
	InspectServer = query[ServerRef, ServerDetail]("servers.inspect", TopicServers, TopicTrust)
	// AcceptServer is refused as a conflict if the entry is no longer what was shown.
	AcceptServer = command[AcceptServerInput, None]("servers.accept")
	// ReconnectServer answers at once; the state follows in events.
	ReconnectServer = command[ServerRef, None]("servers.reconnect")
	// ShareServer offers a server's tools to agents, or withdraws them.
	ShareServer = command[ShareServerInput, None]("servers.share")
	// SetToolDecision makes tools ask, allow or deny, at once.
	SetToolDecision = command[ToolDecisionInput, None]("servers.setToolDecision")
	// TryTool calls a tool for the owner and waits for it. It asks for no approval, but filters, deny, guards and the log apply.
	TryTool = command[TryToolInput, ToolResult]("servers.tryTool")
	// SignInServer begins an OAuth sign-in. The screen opens the address in a browser; the state follows in events.
	SignInServer = command[ServerRef, ServerSignIn]("servers.signIn")
	// SignOutServer removes the server's OAuth tokens from the keychain.
	SignOutServer = command[ServerRef, None]("servers.signOut")
)

// ServerRef names a server of a project.
type ServerRef struct {
	Project string `json:"project"`
	Name    string `json:"name"`
}

// ServerList is the merged list: one winning entry per name, sorted, without the built-in server.
type ServerList struct {
	Servers []Server `json:"servers"`
	// Problems include warnings.
	Problems []Problem `json:"problems"`
}

// Transport is how a server is reached.
type Transport string

// The transports.
const (
	TransportStdio Transport = "stdio"
	TransportHTTP  Transport = "http"
	TransportSSE   Transport = "sse"
)

// ServerState is where a server stands.
type ServerState string

// The states.
const (
	// ServerOff is switched off, in its file or by a mask.
	ServerOff ServerState = "off"
	// ServerWaiting is not accepted, so it is neither started nor contacted.
	ServerWaiting ServerState = "waiting"
	// ServerNeedsSecret waits for a value that the page must ask for.
	ServerNeedsSecret ServerState = "needs_secret"
	// ServerNeedsSignIn waits for OAuth.
	ServerNeedsSignIn ServerState = "needs_sign_in"
	ServerConnecting  ServerState = "connecting"
	ServerConnected   ServerState = "connected"
	// ServerFailed is tried again by itself, with growing pauses.
	ServerFailed ServerState = "failed"
)

// Server is a row of the table.
type Server struct {
	Name      string    `json:"name"`
	Transport Transport `json:"transport"`
	// Enabled reflects the disable flags alone.
	Enabled bool `json:"enabled"`
	// Source is the file that holds the entry: relative if it is in the project, else absolute.
	Source string `json:"source"`
	// Command, Args and URL have path variables resolved, and secrets not.
	Command string   `json:"command"`
	Args    []string `json:"args"`
	URL     string   `json:"url"`

	Origin ServerOrigin `json:"origin"`
	// Shadows are the entries of the same name that this one replaces, nearest first.
	Shadows []ServerOrigin `json:"shadows"`
	// DisabledBy is the file that switches it off, when that is not its own entry.
	DisabledBy string `json:"disabled_by,omitzero"`
	// Spec is the entry as written, to fill the form. A token in it reads [secret].
	Spec ServerSpec `json:"spec"`

	State    ServerState `json:"state"`
	Accepted bool        `json:"accepted"`
	// Digest names exactly what acceptance would cover.
	Digest string `json:"digest"`
	Shared bool   `json:"shared"`
	// ToolCount leaves out what the filters hide.
	ToolCount int     `json:"tool_count"`
	Error     string  `json:"error,omitzero"`
	Remedy    *Remedy `json:"remedy,omitzero"`
	// Secrets are the values that the server would receive. Show them before accepting.
	Secrets  []SecretUse `json:"secrets"`
	Warnings []string    `json:"warnings"`
	// SignedIn is set while the keychain holds OAuth tokens for it.
	SignedIn bool `json:"signed_in,omitzero"`
}

// ServerOrigin is a place where an entry is written.
type ServerOrigin struct {
	// Label is for people, such as "Cursor (project)".
	Label string `json:"label"`
	File  string `json:"file"`
	Line  int    `json:"line,omitzero"`
	// Destination is set if the app writes that file. Other tools' files are only read.
	Destination Destination `json:"destination,omitzero"`
}

// RemedyKind says which button goes with a Remedy.
type RemedyKind string

// The kinds.
const (
	RemedyAccept    RemedyKind = "accept"
	RemedyEdit      RemedyKind = "edit"
	RemedySetSecret RemedyKind = "set_secret"
	RemedySignIn    RemedyKind = "sign_in"
	RemedyReconnect RemedyKind = "reconnect"
)

// Remedy is the one thing to do next about a server.
type Remedy struct {
	Kind RemedyKind `json:"kind"`
	// Text is a sentence.
	Text string `json:"text"`
	// Secret is the name to set, for RemedySetSecret.
	Secret string `json:"secret,omitzero"`
}

// SecretSource says where a value comes from.
type SecretSource string

// The sources.
const (
	SecretFromProject     SecretSource = "project_keychain"
	SecretFromKeychain    SecretSource = "keychain"
	SecretFromEnvFile     SecretSource = "env_file"
	SecretFromEnvironment SecretSource = "environment"
	SecretFromFile        SecretSource = "file"
	SecretFromDefault     SecretSource = "default"
	// SecretMissing has no value yet. Ask for one and pass it to SetSecret.
	SecretMissing SecretSource = "missing"
)

// SecretUse is a variable that an entry refers to. It never carries the value.
type SecretUse struct {
	Name   string       `json:"name"`
	Source SecretSource `json:"source"`
	// Description and Options come from a VS Code input.
	Description string   `json:"description,omitzero"`
	Options     []string `json:"options,omitzero"`
}

// ServerDetail is what the inspector shows.
type ServerDetail struct {
	Server Server       `json:"server"`
	Tools  []ServerTool `json:"tools"`
	// Stderr is the end of what the server printed outside the protocol, with secrets masked.
	Stderr string `json:"stderr"`
	// Implementation is the name and version that the server gave.
	Implementation string `json:"implementation,omitzero"`
}

// ServerTool is a tool of a connected server.
type ServerTool struct {
	Name string `json:"name"`
	// SharedName is what agents call it: <server>__<tool>.
	SharedName  string `json:"shared_name"`
	Description string `json:"description"`
	// InputSchema is a JSON Schema.
	InputSchema any `json:"input_schema"`
	// InputSchemaJSON is the same schema as text, for a reader that would round its large numbers.
	InputSchemaJSON string   `json:"input_schema_json,omitzero"`
	Decision        Decision `json:"decision"`
	// Changed is set when it was allowed, but asks again because its description or schema changed.
	Changed bool `json:"changed,omitzero"`
	// Filtered is set when allowedTools or disallowedTools hides it. It cannot be called.
	Filtered bool `json:"filtered,omitzero"`
}

// AcceptServerInput carries the Digest of the Server that was shown.
type AcceptServerInput struct {
	Project string `json:"project"`
	Name    string `json:"name"`
	Digest  string `json:"digest"`
}

// ShareServerInput switches sharing on or off.
type ShareServerInput struct {
	Project string `json:"project"`
	Name    string `json:"name"`
	Shared  bool   `json:"shared"`
}

// ToolDecisionInput sets one or several tools, by their own names.
type ToolDecisionInput struct {
	Project  string   `json:"project"`
	Server   string   `json:"server"`
	Tools    []string `json:"tools"`
	Decision Decision `json:"decision"`
}

// TryToolInput is a call from the inspector's form.
type TryToolInput struct {
	Project   string         `json:"project"`
	Server    string         `json:"server"`
	Tool      string         `json:"tool"`
	Arguments map[string]any `json:"arguments"`
	// ArgumentsJSON is the arguments as the text of a JSON object, whose numbers
	// are sent digit for digit. If it is set, Arguments is not used.
	ArgumentsJSON string `json:"arguments_json,omitzero"`
}

// ToolResult is a tool's answer, with secrets masked.
type ToolResult struct {
	RunID      string        `json:"run_id"`
	DurationMS int64         `json:"duration_ms"`
	IsError    bool          `json:"is_error"`
	Content    []ToolContent `json:"content"`
	Structured any           `json:"structured,omitzero"`
	// StructuredJSON is Structured as indented text, for a reader that would round its large numbers.
	StructuredJSON string `json:"structured_json,omitzero"`
}

// ToolContent is one block of a result.
type ToolContent struct {
	// Type is "text", "image", "audio", "resource" or "resource_link".
	Type string `json:"type"`
	Text string `json:"text,omitzero"`
	// Data is base64.
	Data     string `json:"data,omitzero"`
	MimeType string `json:"mime_type,omitzero"`
	URI      string `json:"uri,omitzero"`
}

// ServerSignIn is the authorization server's page. It is always http or https.
type ServerSignIn struct {
	URL string `json:"url"`
}
