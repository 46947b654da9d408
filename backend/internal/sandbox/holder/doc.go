// Package holder keeps one working tree's Linux namespaces alive between runs:
// its localhost, its process list, and its view of the files.
//
// The holder is this program, started again as the first process of new
// namespaces. It builds the view once, so that a run only has to step into it,
// and a cover that it adds later also reaches the runs that have already
// started. It never makes a file outside its own folder to mount on.
//
// The holder exits when its input closes, which also happens when the app is
// killed, and the kernel then ends every process in its namespaces. Runs live in
// user namespaces below the holder's, so they cannot inspect it or change its
// mounts. It needs Linux 5.12 or later.
package holder

// Arg is the first argument that makes the program a holder.
const Arg = "__sandbox-holder"
