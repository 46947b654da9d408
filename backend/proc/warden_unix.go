//go:build unix

package proc

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"runboard/backend/internal/proctable"
)

// wardenArg is the first argument that makes the app's binary a warden. The second is the app's ledger.
const wardenArg = "__warden"

// warden is a child that outlives the app only to end the app's other children. It waits on a
// pipe that the app alone holds open, so the system tells it of any death, kill -9 included.
type warden struct {
	mu      sync.Mutex
	process *Process
}

// PostWarden makes sure that every tree ends as soon as the app is killed, and not only at its next start.
// That costs one idle process from the first call on. program must call WardenIfAsked when it starts.
func (s *Supervisor) PostWarden(program string) (err error) {
	s.warden.mu.Lock()
	defer s.warden.mu.Unlock()
	if s.warden.process != nil && s.warden.process.ExitCode() < 0 {
		return nil
	}
	s.warden.process, err = s.Start(Spec{Label: "Runboard's warden", Argv: []string{program, wardenArg, s.ledger.file.Name()}, Stdin: true})
	return err
}

// WardenIfAsked becomes the warden, and never returns, if the process was started as one.
func WardenIfAsked() {
	if len(os.Args) != 3 || os.Args[1] != wardenArg {
		return
	}
	ledgerFile := os.Args[2]
	instance := strings.TrimSuffix(filepath.Base(ledgerFile), ledgerSuffix)
	// A true warden carries the marker of the app that it watches over.
	if !strings.HasSuffix(instance, ".") || !strings.HasPrefix(os.Getenv(Marker), instance) {
		os.Exit(2)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	orphans := family{
		tagged: func(tag string) bool { return strings.HasPrefix(tag, instance) },
		bears:  func(pid int) bool { return brandOf(pid).instance() == brandFor(instance).instance() },
		known:  map[proctable.Identity]bool{}, serials: map[int]uint64{},
	}
	// The ledger stays, so that the next start looks again for whatever would not end.
	readLedger(ledgerFile, instance, &orphans)
	if !terminate(func() []proctable.Entry { return orphans.members(proctable.All()) }) {
		os.Exit(1)
	}
	os.Exit(0)
}
