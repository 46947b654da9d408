package shellworker

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/policy"
)

// Commands that the worker adds begin with a NUL byte, which no word of a line can hold.
const (
	// viaExec sends a builtin through the exec handler, where a panic can be caught in any goroutine.
	viaExec   = "\x00exec"
	timeStart = "\x00time-start"
	timeEnd   = "\x00time-end"
)

var errHalted = errors.New("halted")

// shell runs scripts in the interpreter, under one job's rules.
type shell struct {
	rules    *policy.Set
	scope    policy.Scope
	approved bool
	// halted is the exit code once nothing more may start.
	halted atomic.Int32
	// functions holds the names that an approved line defines, and clocks the start of each `time`.
	functions, clocks sync.Map
	timers            atomic.Int64
	// top runs the line itself, and not a script inside it.
	top atomic.Pointer[interp.Runner]
}

// place is where a script or a command runs.
type place struct {
	dir            string
	env            []string
	stdin          io.Reader
	stdout, stderr io.Writer
}

func placeOf(ctx context.Context) place {
	hc := interp.HandlerCtx(ctx)
	values := map[string]string{}
	for name, variable := range hc.Env.Each {
		delete(values, name)
		if variable.IsSet() && variable.Exported && variable.Kind == expand.String {
			values[name] = variable.Str
		}
	}
	values["PWD"] = hc.Dir
	env := make([]string, 0, len(values))
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	slices.Sort(env)
	return place{hc.Dir, env, hc.Stdin, hc.Stdout, hc.Stderr}
}

func (sh *shell) halt(code int, message string) error {
	if sh.halted.CompareAndSwap(0, int32(code)) && message != "" {
		say(os.Stderr, "%s", message)
	}
	return errHalted
}

func (sh *shell) refuse(cause error) error {
	return sh.halt(exitCannotRun, "The line was stopped, because this showed only as it ran: "+cause.Error())
}

func (sh *shell) script(ctx context.Context, source string, params []string, at place) (code int) {
	defer survive(at.stderr, func() { code = exitSyntax })
	file, err := policy.Runnable(source)
	if err == nil {
		err = sh.prepare(file)
	}
	if err != nil {
		say(at.stderr, "Nothing was run: %v.", err)
		return exitSyntax
	}
	return sh.run(ctx, file, params, at)
}

func (sh *shell) run(ctx context.Context, node syntax.Node, params []string, at place) int {
	runner, err := interp.New(
		interp.Dir(at.dir),
		interp.Env(expand.ListEnviron(at.env...)),
		interp.Params(append([]string{"--"}, params...)...),
		interp.StdIO(at.stdin, at.stdout, at.stderr),
		interp.CallHandler(sh.call),
		interp.OpenHandler(sh.open),
		interp.ReadDirHandler2(readDir),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return sh.exec }),
	)
	if err == nil {
		sh.top.CompareAndSwap(nil, runner)
		err = runner.Run(ctx, node)
	}
	if status, ok := errors.AsType[interp.ExitStatus](err); ok || err == nil {
		return int(status)
	}
	if !errors.Is(err, errHalted) && ctx.Err() == nil {
		say(at.stderr, "%v", err)
	}
	return exitFailed
}

// survive, when deferred, turns a panic of the interpreter into a message.
func survive(stderr io.Writer, failed func()) {
	if fault := recover(); fault != nil {
		say(stderr, "The built-in shell could not run this (%v). Write it another way.", fault)
		failed()
	}
}

// call sees every command, builtins too, after its words are expanded.
func (sh *shell) call(ctx context.Context, args []string) ([]string, error) {
	if sh.halted.Load() != 0 {
		return nil, errHalted
	}
	if args[0] == timeStart || args[0] == timeEnd {
		return args, nil
	}
	if !sh.approved {
		at := placeOf(ctx)
		if err := sh.rules.CheckCall(policy.Call{Argv: args, Dir: at.dir, Assigns: sh.changed(at.env)}, sh.scope); err != nil {
			return nil, sh.refuse(err)
		}
	}
	if _, isFunction := sh.functions.Load(args[0]); interp.IsBuiltin(args[0]) && !isFunction {
		return append([]string{viaExec}, args...), nil
	}
	return args, nil
}

// changed lists the variables that the line has set, leaving out those that the interpreter keeps.
func (sh *shell) changed(env []string) []string {
	initial := expand.ListEnviron(sh.scope.Env...)
	return slices.DeleteFunc(env, func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		before := initial.Get(name)
		return before.IsSet() && before.Str == value || slices.Contains([]string{"PWD", "OLDPWD", "IFS", "OPTIND"}, name)
	})
}

func (sh *shell) open(ctx context.Context, path string, flag int, _ os.FileMode) (io.ReadWriteCloser, error) {
	if sh.halted.Load() != 0 {
		return nil, errHalted
	}
	dir := interp.HandlerCtx(ctx).Dir
	switch {
	case path == policy.NullDevice:
		return os.OpenFile(os.DevNull, os.O_RDWR, 0)
	case !sh.approved:
		resolved, err := policy.CheckOpen(dir, path, flag&(os.O_WRONLY|os.O_RDWR) != 0, sh.scope)
		if err != nil {
			return nil, sh.refuse(err)
		}
		path = resolved
	case !filepath.IsAbs(path):
		path = filepath.Join(dir, path)
	}
	return os.OpenFile(path, flag, 0o666)
}

// readDir lets a glob pass over a folder that it may not read, as Bash does. Given the error, the
// interpreter would skip the whole command and call that success.
func readDir(_ context.Context, path string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, nil
	}
	return entries, err
}
