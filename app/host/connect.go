package host

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/core/connections"
)

func (h *Host) wireConnect() {
	connections.Register(h.Router, connections.Parts{
		Gate: h.Gate, URL: h.ExecURL, Status: h.status, CheckKeychain: h.Keychain.Check,
		Environment: func(ctx context.Context, root string) (api.Environment, error) {
			return client.Call(ctx, h.CommandLine(), api.GetEnvironment, api.ProjectRef{Project: root})
		},
	})
}
