package shellworker

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const maxMemoryMiB = 128

// capMemory ends the run when the worker holds too much. A limit set with the kernel would pass to
// the programs that the line starts, so the worker measures itself after each garbage collection.
func capMemory() {
	debug.SetGCPercent(100)
	// Near the cap, collections come often enough to notice in time.
	debug.SetMemoryLimit(maxMemoryMiB << 20)
	checkAfterCollection()
}

func checkAfterCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		held := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
		metrics.Read(held)
		if held[0].Value.Uint64()+held[1].Value.Uint64() > maxMemoryMiB<<20 {
			// Captured output is what grows, so it is stopped first.
			captureLock.Lock()
			say(os.Stderr, "The command line needed more than the limit of %d MiB of memory. Send large output through a pipe or a file.", maxMemoryMiB)
			abortNow(exitFailed)
		}
		checkAfterCollection()
	}, struct{}{})
}
