package proc

// macOS cannot set another process's limits, so there the marker and the session are all the evidence.

func (brand) setOn(int) {}

func pipeNames(*streams) []string { return nil }

func printsTo(int, []string) bool { return false }
