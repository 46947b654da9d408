//go:build unix

package shellworker

import "syscall"

// leadGroup makes sure that the worker's process group holds only its own tree. The call fails,
// harmlessly, if the worker leads a session and so a group already.
func leadGroup() { _ = syscall.Setpgid(0, 0) }
