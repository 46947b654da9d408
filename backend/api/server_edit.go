package api

// Operations that change the server list. The screen keeps a draft of edits,
// previews it, and saves it as a whole.
var (
	// ParseServers reads pasted text in any dialect, JSON or TOML. It is cheap enough to call while typing.
	ParseServers = query[ParseServersInput, ParsedServers]("servers.parse", noTopic)
	// PreviewServers writes nothing.
	PreviewServers = ownerQuery[ServerDraft, ServerPreview]("servers.preview", noTopic)
	// SaveServers moves tokens to the keychain, writes the files and accepts the entries. With no keychain, a draft that holds a token is refused whole.
	SaveServers = command[ServerDraft, None]("servers.save")
	// ListInherited rereads the user files of other tools, switched on or not: it is the preview.
	ListInherited = query[ProjectRef, []InheritedSource]("servers.inherited", TopicServers)
	// SetInherited applies to all projects. The servers that it brings still wait for acceptance.
	SetInherited = command[InheritInput, None]("servers.setInherited")
)

// ServerSpec is an entry in one spelling, with its variables unexpanded.
type ServerSpec struct {
	Transport Transport         `json:"transport"`
	Disabled  bool              `json:"disabled,omitzero"`
	Command   string            `json:"command,omitzero"`
	Args      []string          `json:"args,omitzero"`
	Cwd       string            `json:"cwd,omitzero"`
	Env       map[string]string `json:"env,omitzero"`
	// UnsetEnv are the variables that the entry sets to null.
	UnsetEnv []string `json:"unset_env,omitzero"`
	// ForwardEnv are passed on under their own names, if they are set.
	ForwardEnv []string          `json:"forward_env,omitzero"`
	EnvFile    string            `json:"env_file,omitzero"`
	URL        string            `json:"url,omitzero"`
	Headers    map[string]string `json:"headers,omitzero"`
	// HeadersHelper is a shell command that prints further headers as JSON.
	HeadersHelper string       `json:"headers_helper,omitzero"`
	OAuth         *ServerOAuth `json:"oauth,omitzero"`
	// TimeoutMS limits a tool call, and StartupTimeoutMS connecting; zero is the default.
	TimeoutMS        int `json:"timeout_ms,omitzero"`
	StartupTimeoutMS int `json:"startup_timeout_ms,omitzero"`
	// AllowedTools, when absent, allows all; when empty, none.
	AllowedTools    []string `json:"allowed_tools,omitzero"`
	DisallowedTools []string `json:"disallowed_tools,omitzero"`
}

// ServerOAuth is needed only where the authorization server does not register clients by itself.
type ServerOAuth struct {
	ClientID     string   `json:"client_id,omitzero"`
	ClientSecret string   `json:"client_secret,omitzero"`
	CallbackPort int      `json:"callback_port,omitzero"`
	Scopes       []string `json:"scopes,omitzero"`
}

// Destination is a list that the app writes.
type Destination string

// The destinations.
const (
	// DestinationProject is .mcp.json, which other tools read too.
	DestinationProject Destination = "project"
	// DestinationUser is the owner's list for all projects.
	DestinationUser Destination = "user"
	// DestinationPrivate is the owner's list for this project.
	DestinationPrivate Destination = "private"
)

// ServerEditKind says what an edit does.
type ServerEditKind string

// The kinds.
const (
	// ServerPut adds an entry, or replaces the one named Replace.
	ServerPut ServerEditKind = "put"
	// ServerRemove deletes an entry from a list of ours, and masks one in another tool's file.
	ServerRemove ServerEditKind = "remove"
	// ServerDisable sets the flag in a list of ours, and masks an entry in another tool's file.
	ServerDisable ServerEditKind = "disable"
	// ServerEnable undoes that. An entry that another tool switched off is copied to the private list.
	ServerEnable ServerEditKind = "enable"
)

// ServerEdit is one unsaved change.
type ServerEdit struct {
	Kind ServerEditKind `json:"kind"`
	Name string         `json:"name"`
	// Spec goes with ServerPut. A value that still reads [secret] keeps what the replaced entry holds.
	Spec *ServerSpec `json:"spec,omitzero"`
	// Replace names the server being edited. If it is renamed or moved, its old entry is removed.
	Replace string `json:"replace,omitzero"`
	// Destination may be left out: an entry of ours then stays where it is, one that needs the keychain goes to the private list, and any other new one to .mcp.json. For a mask it may be "user", which masks the name in all projects.
	Destination Destination `json:"destination,omitzero"`
}

// ServerDraft is a batch of edits, applied in order.
type ServerDraft struct {
	Project string       `json:"project"`
	Edits   []ServerEdit `json:"edits"`
	// Marked holds the IDs of the preview's Values that the owner wants in the keychain.
	Marked []string `json:"marked,omitzero"`
	// Digest comes from the preview. Saving is refused as a conflict if the files have changed since.
	Digest string `json:"digest,omitzero"`
}

// ServerPreview is what saving a draft would do. It holds no token.
type ServerPreview struct {
	Files []ServerFileDiff `json:"files"`
	// Secrets are the tokens that would move to the keychain.
	Secrets  []MovedSecret `json:"secrets"`
	Warnings []string      `json:"warnings"`
	Digest   string        `json:"digest"`
	// Values are what the entries would hold in plain text unless it is marked.
	Values []PlainValue `json:"values"`
	// Deleted names the secrets that would leave the keychain, because no server refers to them any more.
	Deleted []string `json:"deleted"`
	// SignedOut names the servers whose OAuth sign-in would be deleted.
	SignedOut []string `json:"signed_out"`
}

// PlainValue is a value in an entry that the owner may mark as secret.
type PlainValue struct {
	// ID stays the same for as long as the value and its place do.
	ID     string `json:"id"`
	Server string `json:"server"`
	// Field says where it is, such as "env REGION".
	Field string `json:"field"`
	// Text has its recognised tokens masked. It reads [secret] once the value is marked.
	Text string `json:"text"`
}

// ServerFileDiff is the change to one list.
type ServerFileDiff struct {
	Destination Destination `json:"destination"`
	File        string      `json:"file"`
	// Diff is a unified diff.
	Diff string `json:"diff"`
}

// MovedSecret is a token that a reference replaces.
type MovedSecret struct {
	// Name is the keychain's name for it; the entry gets ${Name}.
	Name   string `json:"name"`
	Server string `json:"server"`
	// Field says where it was, such as "header Authorization".
	Field string `json:"field"`
}

// ParseServersInput is the text of the code editor: a whole file, a map of entries, or one entry.
type ParseServersInput struct {
	Text string `json:"text"`
}

// ParsedServers are the entries that could be read, and the faults in the others.
type ParsedServers struct {
	Servers []ParsedServer `json:"servers"`
	Marks   []TextMark     `json:"marks"`
}

// ParsedServer becomes a ServerPut.
type ParsedServer struct {
	// Name is a guess when the text is one entry without a name.
	Name string     `json:"name"`
	Spec ServerSpec `json:"spec"`
	// HasToken is set when saving would move a token to the keychain.
	HasToken bool `json:"has_token"`
	// Destination is the one to offer first.
	Destination Destination `json:"destination"`
}

// TextMark is a fault at a place in pasted text. Line and Column count from 1, the column in characters.
type TextMark struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitzero"`
}

// InheritedSource is another tool whose user-level servers can be inherited.
type InheritedSource struct {
	// ID is the name of the setting, such as inheritClaudeCodeMcps.
	ID string `json:"id"`
	// Tool is its name, such as "Claude Code".
	Tool    string `json:"tool"`
	Enabled bool   `json:"enabled"`
	// Files are those of its files that exist.
	Files    []string          `json:"files"`
	Servers  []InheritedServer `json:"servers"`
	Problems []Problem         `json:"problems"`
}

// InheritedServer is an entry in the preview.
type InheritedServer struct {
	Name      string    `json:"name"`
	Transport Transport `json:"transport"`
	Enabled   bool      `json:"enabled"`
	// Target is the command line or the URL, with tokens masked.
	Target string `json:"target"`
	// ShadowedBy labels the later source that would win over it.
	ShadowedBy string `json:"shadowed_by,omitzero"`
}

// InheritInput flips the switch of an InheritedSource.
type InheritInput struct {
	ID      string `json:"id"`
	Enabled bool   `json:"enabled"`
}
