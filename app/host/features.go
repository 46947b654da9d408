package host

// wireFeatures runs before any project opens and before any door does.
func (h *Host) wireFeatures() error {
	boards := h.wireBoard()
	servers, err := h.wireServers()
	if err != nil {
		return err
	}
	h.wireConnect()
	h.wireDiagnostics()
	return h.wireAgents(boards, servers)
}
