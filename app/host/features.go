package host

// features are the parts that one feature's wiring leaves for a later one's.
type features struct{}

// wireFeatures runs before any project opens and before any door does.
func (h *Host) wireFeatures() error {
	for _, wire := range []func() error{h.wireBoard, h.wireServers} {
		if err := wire(); err != nil {
			return err
		}
	}
	return nil
}
