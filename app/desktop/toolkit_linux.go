//go:build cgo

package desktop

/*
#include <stdlib.h>

static void skip_gpu_probe(void) { setenv("WEBKIT_DISABLE_COMPOSITING_MODE", "1", 0); }
*/
import "C"

// prepareToolkit spares WebKitGTK its test of a GPU that the window will not use.
// Go keeps its own copy of the environment, so no run inherits the variable.
func prepareToolkit() { C.skip_gpu_probe() }
