package host

import (
	"os"
	"runtime/pprof"
)

// startProfile writes a CPU profile of the app's whole life to the file that RUNBOARD_CPU_PROFILE names, if any.
func (h *Host) startProfile() error {
	path := os.Getenv("RUNBOARD_CPU_PROFILE")
	if path == "" || h.Mode != Service {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	h.OnClose(func() {
		pprof.StopCPUProfile()
		_ = file.Close()
	})
	return pprof.StartCPUProfile(file)
}
