package host

// wireFeatures runs before any project opens and before any door does.
func (h *Host) wireFeatures() error {
	for _, wire := range []func() error{h.wireBoard, h.wireServers, h.wireConnect, h.wireAgents, h.wireDiagnostics} {
		if err := wire(); err != nil {
			return err
		}
	}
	return nil
}
