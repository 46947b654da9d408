//go:build cgo

package desktop

/*
#include <stdlib.h>

static void skip_gpu_probe(void) { setenv("WEBKIT_DISABLE_COMPOSITING_MODE", "1", 0); }
static void skip_memory_polls(void) { setenv("WEBKIT_DISABLE_MEMORY_PRESSURE_MONITOR", "1", 0); }
*/
import "C"

// prepareToolkit spares WebKitGTK its test of a GPU that the window will not use. It also turns off the
// memory monitor, which halts the page every 30 seconds to add up the memory of its process.
// Go keeps its own copy of the environment, so no run inherits the variables.
func prepareToolkit() {
	C.skip_gpu_probe()
	C.skip_memory_polls()
}
