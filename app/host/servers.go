package host

func (h *Host) wireServers() error { return nil }
