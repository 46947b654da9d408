package shellworker

import (
	"os"
	"slices"
	"sync"
	"time"

	"runboard/backend/internal/proctable"
	"runboard/backend/internal/treekill"
)

const (
	// grace is the time between a polite stop and a forced one.
	grace = 2 * time.Second
	// forceTime bounds the wait for a process that cannot be killed. The app deals with what is left.
	forceTime = 200 * time.Millisecond
)

// exiting is locked, and never unlocked, by whoever ends the worker. That keeps another goroutine
// from exiting while the tree is only half ended.
var exiting sync.Mutex

func exit(code int) {
	exiting.Lock()
	os.Exit(code)
}

// abort ends all that the worker started, politely and then by force, and exits.
func abort(code int) {
	exiting.Lock()
	treekill.End(treekill.Only(started()), grace, forceTime)
	killRest(code)
}

// killRest kills all that the worker started, including what is forked meanwhile, and exits.
func killRest(code int) {
	treekill.Kill(started, forceTime)
	os.Exit(code)
}

// stopProgram ends one program of the line and its descendants, and leaves the rest of the line running.
func stopProgram(pid int) {
	table := proctable.All()
	tree := proctable.Descendants(table, pid)
	if program, found := proctable.Inspect(pid); found {
		tree = append(tree, program)
	}
	treekill.End(treekill.Only(tree), grace, forceTime)
}

// started lists the running processes that the worker started: its descendants, and the rest of its
// process group, which is where orphans are found.
func started() []proctable.Entry {
	self, table := os.Getpid(), proctable.All()
	descendants := proctable.Descendants(table, self)
	group := slices.DeleteFunc(table, func(entry proctable.Entry) bool { return entry.Group != self || entry.PID == self })
	return treekill.Only(slices.Concat(descendants, group))()
}
