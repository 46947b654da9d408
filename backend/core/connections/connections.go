// Package connections serves the operations that set coding agents up and check the set-up.
// It is the released front of backend/internal/core/connections.
package connections

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/internal/core/connections"
	"runboard/backend/rpc"
)

// Parts are what the operations need of the app.
type Parts struct {
	Gate *gate.Gate
	// URL is where agents find the exec server, or will once the app runs.
	URL           func() string
	Status        func() api.Status
	CheckKeychain func() error
	Environment   func(ctx context.Context, root string) (api.Environment, error)
}

// Register serves the operations.
func Register(r *rpc.Router, parts Parts) {
	g := parts.Gate
	connections.Register(r, connections.Parts{
		DB: g.DB, Bus: g.Bus, Projects: g.Workspace, Login: g.Env,
		URL: parts.URL, Status: parts.Status, CheckKeychain: parts.CheckKeychain, Environment: parts.Environment,
	})
}
