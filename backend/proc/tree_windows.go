package proc

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"runboard/backend/internal/treekill"
)

var isProcessInJob = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")

// killedCode is what a killed process exits with on the other systems.
const killedCode = 128 + 9

// ledger is empty: Windows ends a job's processes when the app's handle to it closes.
type ledger struct{}

func openLedger(_, _ string) (*ledger, error) { return &ledger{}, nil }

func (*ledger) close() {}

// ReapLeftovers has nothing to do on Windows, where no child outlives the app.
func (s *Supervisor) ReapLeftovers() error { return nil }

// tree is a Job Object, which no descendant can leave.
type tree struct {
	mu     sync.Mutex
	job    windows.Handle // 0 once released
	leader int            // 0 once exited
}

func newTree() (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, os.NewSyscallError("CreateJobObject", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, os.NewSyscallError("SetInformationJobObject", err)
	}
	return &tree{job: job}, nil
}

func (t *tree) leaderExited() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leader = 0
}

func (t *tree) alive() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	var accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_                               [4]int64
		_, _, activeProcesses, finished uint32
	}
	return t.job != 0 && windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil) == nil &&
		accounting.activeProcesses > 0
}

func (t *tree) end() bool {
	gone := func() bool { return !t.alive() }
	if t.askToClose() && treekill.WaitUntil(politeTime, gone) {
		return true
	}
	t.mu.Lock()
	if t.job != 0 {
		_ = windows.TerminateJobObject(t.job, killedCode)
	}
	t.mu.Unlock()
	return treekill.WaitUntil(forceTime, gone)
}

// askToClose is the polite way that Windows has. It fails for a program that only force can end.
func (t *tree) askToClose() bool {
	t.mu.Lock()
	leader := t.leader
	t.mu.Unlock()
	if leader == 0 {
		return false
	}
	cmd := exec.Command(systemProgram("taskkill.exe"), "/T", "/PID", strconv.Itoa(leader))
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd.Run() == nil
}

func (t *tree) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = windows.CloseHandle(t.job)
	t.job = 0
}

func (t *tree) holds(process windows.Handle) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.job == 0 {
		return false
	}
	var inside int32
	ok, _, _ := isProcessInJob.Call(uintptr(process), uintptr(t.job), uintptr(unsafe.Pointer(&inside)))
	return ok != 0 && inside != 0
}

func (s *Supervisor) owner(pid int, trees []*Process) (string, bool) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return "", false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	for _, p := range trees {
		if p.tree.holds(process) {
			return p.label, true
		}
	}
	return "", false
}
