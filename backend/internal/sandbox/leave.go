package sandbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/wayout"
	"runboard/backend/proc"
)

// Call is a command inside the sandbox that waits to hear where it is to run.
type Call struct {
	RunID string
	// Argv starts with a name from Options.Exits. The rest is what the program would really get.
	// RunOutside uses Argv as it then is, so Leave may add options.
	Argv []string
	// Dir is the real path of the caller's folder.
	Dir string
	// Foreign means that Dir lies outside the working tree, or in a nested repository whose
	// git settings a run may have written. Even "git fetch" can run anything there, so no rule should cover the call.
	Foreign bool
	// Env is the caller's environment. None of it leaves, except what Leave has judged and put in Assignments.
	Env, Assignments []string

	run   *Run
	files []*os.File
}

// Enter moves the call to a folder, as git's -C does, and works Foreign out again. It reports whether the folder exists.
func (c *Call) Enter(folder string) bool {
	if !filepath.IsAbs(folder) {
		// Joining would take .. off before links are followed, which is not what git does.
		folder = c.Dir + string(filepath.Separator) + folder
	}
	dir, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return false
	}
	c.Dir, c.Foreign = dir, !c.run.tree.guards(dir)
	return true
}

// InScratch reports whether the call acts beyond the working tree in a folder that runs write to, such as the temporary one or a cache.
func (c *Call) InScratch() bool {
	t := c.run.tree
	t.mu.Lock()
	defer t.mu.Unlock()
	return c.Foreign && !layout.Within(t.path, c.Dir) && t.base.CanWrite(c.Dir)
}

// Answer settles a Call. The zero Answer is Inside.
type Answer struct{ reply wayout.Answer }

// Inside lets the program run confined, as if nobody had been asked.
func Inside() Answer { return Answer{} }

// Refuse runs nothing. The caller prints the message, and exits with 126.
func Refuse(message string) Answer {
	return Answer{wayout.Answer{Settled: true, Code: 126, Text: message}}
}

// ExitCode is what the caller exits with, unless the answer is Inside.
func (a Answer) ExitCode() int { return a.reply.Code }

// RunOutside runs the command unconfined, with the caller's own stdin, stdout and
// stderr, and waits for it. The program and its environment are the owner's: nothing
// of the caller's but Assignments, and no folder on PATH that a run can write to, has a say.
// It ends when ctx does, and whatever it leaves behind is ended too.
func (c *Call) RunOutside(ctx context.Context) Answer {
	t := c.run.tree
	// The owner may have taken minutes to answer, and the run has not stood still.
	if !t.guards(c.Dir) && !c.Foreign || layout.Real(c.Dir) != c.Dir {
		return Refuse(fmt.Sprintf("%s: %s changed while the command waited. Run it again.", c.Argv[0], c.Dir))
	}
	program := t.trustedProgram(c.Argv[0])
	if program == "" {
		return Refuse(c.Argv[0] + ": it is installed only where confined runs can change it, so it cannot leave the sandbox.")
	}
	process, err := t.sandbox.options.Supervisor.Start(proc.Spec{
		Label: c.run.label, Path: program, Argv: c.Argv, Dir: c.Dir, Env: t.trustedEnv(c.run.env).With(c.Assignments...).With("PWD=" + c.Dir), Files: c.files,
	})
	if err != nil {
		return Refuse(fmt.Sprintf("%s: %v", c.Argv[0], err))
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
		process.Stop()
	}
	go func() {
		if process.Lingering() {
			process.Stop()
		}
	}()
	// "git push -u" replaces git's config, which must be covered again before the caller goes on.
	t.refresh()
	return Answer{wayout.Answer{Settled: true, Code: process.ExitCode()}}
}

// guards disarms what was planted, and then reports whether git can be trusted in dir.
func (t *tree) guards(dir string) bool {
	t.mu.Lock()
	defer t.unlock()
	t.inspect(false)
	return t.guard.Guards(dir)
}

func (t *tree) answer(ctx context.Context, message wayout.Message, files []*os.File) wayout.Answer {
	t.mu.Lock()
	run, isExit := t.runs[message.Token], slices.Contains(t.exits, message.Argv[0])
	t.mu.Unlock()
	leave, dir := t.sandbox.options.Leave, layout.Real(message.Dir)
	if run == nil || !isExit || leave == nil || dir == "" {
		return Inside().reply
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(run.ctx, cancel)()
	return leave(ctx, &Call{RunID: run.request.RunID, Argv: message.Argv, Dir: dir, Foreign: !t.guards(dir), Env: message.Env, run: run, files: files}).reply
}
