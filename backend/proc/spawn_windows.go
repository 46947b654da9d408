package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// spawn starts the child suspended, so that it is in its job before it can start another.
func (s *Supervisor) spawn(spec Spec, streams *streams, _ string) (*exec.Cmd, *tree, error) {
	cmd := streams.command(spec)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP,
	}
	if !filepath.IsAbs(cmd.Path) {
		cmd.Path = filepath.Join(spec.Dir, cmd.Path)
	}
	// The extension decides, so it must be the one that Windows would settle on.
	path, err := exec.LookPath(cmd.Path)
	if err != nil {
		return nil, nil, err
	}
	if cmd.Path, err = syscall.FullPath(path); err != nil {
		return nil, nil, err
	}
	if extension := strings.ToLower(filepath.Ext(cmd.Path)); extension == ".cmd" || extension == ".bat" {
		if cmd.SysProcAttr.CmdLine, err = batchCommandLine(cmd.Path, spec.Argv[1:]); err != nil {
			return nil, nil, err
		}
		cmd.Path = systemProgram("cmd.exe")
	}
	t, err := newTree()
	if err != nil {
		return nil, nil, err
	}
	if err = cmd.Start(); err != nil {
		t.release()
		return nil, nil, err
	}
	if err = t.adopt(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		t.release()
		return nil, nil, err
	}
	return cmd, t, nil
}

func (t *tree) adopt(pid int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return os.NewSyscallError("OpenProcess", err)
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(t.job, process); err != nil {
		return os.NewSyscallError("AssignProcessToJobObject", err)
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return os.NewSyscallError("NtResumeProcess", windows.NTStatus(status))
	}
	t.leader = pid
	return nil
}

func systemProgram(name string) string {
	dir, _ := windows.GetSystemDirectory()
	return filepath.Join(dir, name)
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return 126
	}
	return state.ExitCode()
}
