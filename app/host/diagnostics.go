package host

import (
	"context"
	"runtime"
	"runtime/debug"

	"runboard/backend/api"
	"runboard/backend/rpc"
)

func (h *Host) wireDiagnostics() {
	rpc.Handle(h.Router, api.GetDiagnostics, func(context.Context, api.None) (api.Diagnostics, error) {
		runtime.GC() // Pooled buffers go only with the second collection.
		debug.FreeOSMemory()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return api.Diagnostics{Goroutines: runtime.NumGoroutine(), HeapBytes: int64(memory.HeapAlloc)}, nil
	})
}
