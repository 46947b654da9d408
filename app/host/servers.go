package host

import (
	"cmp"
	"os"

	"runboard/backend/core/gateway"
)

// wireServers joins the owner's other MCP servers to the gate and to the exec server.
func (h *Host) wireServers() (*gateway.Gateway, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		home = h.Dir.Path("no-home") // It holds no other tool's files.
	}
	remembered := h.listen
	servers, err := gateway.New(gateway.Parts{
		Gate: h.Gate, Keychain: h.Keychain, Home: home, DataDir: h.Dir.Path(""), OnDemand: h.Mode != Service,
		Listen: func() string {
			if h.Mode != Service {
				return remembered
			}
			return cmp.Or(h.Exec.Address(), h.Listen, remembered)
		},
	})
	if err != nil {
		return nil, err
	}
	h.OnClose(servers.Close)
	servers.Register(h.Router)
	h.Exec.AddGateway(servers)
	return servers, nil
}
