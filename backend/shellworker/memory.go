package shellworker

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const maxMemoryMiB = 256

// watchMemory ends the run when the worker holds too much. A limit set with the kernel would pass
// to the programs that the line starts, so the worker measures itself.
func watchMemory(stopInterpreter func()) {
	// The run's GOGC is meant for its programs.
	debug.SetGCPercent(100)
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(memory); memory[0].Value.Uint64()-memory[1].Value.Uint64() > maxMemoryMiB<<20 {
			break
		}
	}
	exiting.Lock()
	// Ending the tree takes a moment, in which the interpreter and captured output must not grow.
	stopInterpreter()
	captureLock.Lock()
	say(os.Stderr, "The command line needed more than the limit of %d MiB of memory. Send large output through a pipe or a file.", maxMemoryMiB)
	killRest(exitFailed)
}
