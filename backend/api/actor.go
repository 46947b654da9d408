package api

import "fmt"

// ActorKind says what sort of party calls or decides.
type ActorKind string

// The kinds.
const (
	ActorOwner ActorKind = "owner"
	ActorAgent ActorKind = "agent"
	// ActorApp is Runboard acting by itself, as when a request expires.
	ActorApp ActorKind = "app"
)

// Door is the way by which the owner reached the app.
type Door string

// The doors.
const (
	DoorWindow      Door = "window"
	DoorBrowser     Door = "browser"
	DoorCommandLine Door = "command line"
)

// Actor is who calls or decides. Code decides by its fields, and words it, with
// String, only for a screen or for a record that a screen shows.
type Actor struct {
	Kind ActorKind `json:"kind"`
	// Name is what an agent calls itself. For the owner it is set only where nothing
	// but their wording is known, as in a record read back from the database.
	Name string `json:"name,omitzero"`
	Door Door   `json:"door,omitzero"`
	// Session tells two agents of one name apart, where the agent has said which it is.
	Session string `json:"session,omitzero"`
	// Program and PID are those of the process that ran the owner's command line.
	Program string `json:"program,omitzero"`
	PID     int    `json:"pid,omitzero"`
}

// IsOwner reports whether the actor may decide.
func (a Actor) IsOwner() bool { return a.Kind == ActorOwner }

// Brief leaves out the process, which means nothing on another machine or another day.
func (a Actor) Brief() Actor {
	a.Program, a.PID = "", 0
	return a
}

// String words the actor, as in "claude" or "owner (window)".
func (a Actor) String() string {
	switch {
	case a.Kind == ActorApp:
		return "Runboard"
	case a.Name != "" || a.Kind != ActorOwner:
		return a.Name
	case a.Program != "":
		return fmt.Sprintf("owner (%s, from %s, pid %d)", a.Door, a.Program, a.PID)
	case a.Door != "":
		return fmt.Sprintf("owner (%s)", a.Door)
	}
	return "owner"
}
