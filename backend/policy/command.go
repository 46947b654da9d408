package policy

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// These bound what each command of a nested script inherits, and has to be matched with.
const (
	maxAssignments     = 64
	maxAssignmentBytes = 4096
)

var (
	// ruleFree builtins start nothing and need no rule.
	ruleFree = setOf("true false : cd break continue")
	// systemBuiltins are taken from PATH where they are there, as the interpreter's own are incomplete.
	systemBuiltins = setOf("echo printf kill test [")
	// coverableBuiltins leave the shell as it was, so a rule can cover them.
	coverableBuiltins = setOf("echo printf kill test [ pwd type exit")
)

// PrefersProgram reports whether the system's program of this name runs in place of the builtin.
func PrefersProgram(name string) bool { return systemBuiltins[name] }

func isShellOnly(name string) bool {
	return interp.IsBuiltin(name) && !systemBuiltins[name] && name != "pwd"
}

func (j *judge) call(f frame, call *syntax.CallExpr, in dirs) flow {
	if len(call.Args) == 0 {
		j.setVariables(f, call.Assigns)
		return in.unchanged()
	}
	var assigns []string
	for _, assign := range call.Assigns {
		value := readValue(assign.Value)
		if value.dynamic || assign.Append || assign.Index != nil || assign.Array != nil {
			j.ask(f.on(assign), "does not set a literal value")
		}
		assigns = append(assigns, assign.Name.Value+"="+value.text)
	}
	args := make([]word, len(call.Args))
	for i, arg := range call.Args {
		args[i] = readArgument(arg)
	}
	return j.command(j.assign(f, assigns), args, in)
}

func (j *judge) assign(f frame, assigns []string) frame {
	if len(assigns) == 0 {
		return f
	}
	if all := slices.Concat(f.assigns, assigns); len(all) > maxAssignments || len(strings.Join(all, "")) > maxAssignmentBytes {
		j.ask(f, "sets more in variables than can be checked")
	} else {
		f.assigns = all
	}
	return f
}

// command judges one simple command.
func (j *judge) command(f frame, args []word, in dirs) flow {
	if j.stopped(f) {
		return in.unchanged()
	}
	guarded := j.guard(f, args, in)
	if guarded {
		j.noteProgram(args[0], in)
	}
	j.noteExit(f, args, in, guarded)
	if w, ok := performed(j.allowed[0], args); ok {
		if f = j.assign(f.deeper(), w.Assigns); w.Kind == WrapShell {
			j.script(f, args[w.Inner].text, in)
		} else {
			j.command(f, args[w.Inner:], in)
		}
		return in.unchanged()
	}
	launched := j.reach(f, args, in)
	switch name := args[0].text; {
	case f.guardsOnly:
	case args[0].dynamic || name == "":
		j.ask(f, "does not name its program literally")
	case name == "read":
		j.read(f, args)
	case ruleFree[name] || setsStrictMode(args):
		j.needsNoRule(f)
		if name == "cd" {
			return j.changeDir(f, args, in)
		}
	case changesShell(args):
		j.ask(f, "uses a builtin that can change the shell, which always asks")
		j.noteLaunched(args, launched, in)
	case j.breaksBatchFile(f, args, in):
		j.ask(f, "gives a batch file an argument that cmd.exe could read as a command")
		j.noteProgram(args[0], in)
	case !j.cover(f, args, launched, in):
		j.noteLaunched(args, launched, in)
	case f.alone && !slices.ContainsFunc(args, isDynamic) && !isShellOnly(name):
		if path := j.find(f, name, j.scope.Root); path != "" || !interp.IsBuiltin(name) {
			j.direct = &Direct{Path: path, Argv: texts(args), Env: f.assigns}
		}
	}
	return in.unchanged()
}

// needsNoRule judges what surrounds a command that has no rule, and so none that could allow more.
func (j *judge) needsNoRule(f frame) {
	if f.writes {
		j.ask(f, "writes a file, which needs a command with a rule that allows writing")
		j.markOutput(f)
	}
	if slices.ContainsFunc(f.assigns, func(assign string) bool { return !j.mayPass(assign) }) {
		j.ask(f, "sets a variable for a builtin, which always asks")
	}
}

// looksUpProgram reports whether args are `command -v NAME`, which starts nothing.
func looksUpProgram(args []word) bool {
	return len(args) > 2 && args[0].text == "command" && args[1] == word{text: "-v"}
}

func (j *judge) noteLaunched(args []word, launched launch, in dirs) {
	j.noteProgram(args[0], in)
	for _, inner := range launched.commands {
		j.noteProgram(inner.args[0], in)
	}
}

func (j *judge) find(f frame, name, dir string) string {
	return LookPath(name, Scope{dir, append(slices.Clip(j.scope.Env), f.assigns...)})
}

func changesShell(args []word) bool {
	switch name := args[0].text; name {
	case "printf":
		return len(args) > 1 && strings.HasPrefix(args[1].text, "-v")
	case "test", "[":
		// Bash evaluates the subscript of the variable that -v names, substitutions included.
		at := slices.IndexFunc(args, func(w word) bool { return w.text == "-v" })
		return at > 0 && slices.ContainsFunc(args[at:], func(w word) bool { return w.dynamic || strings.Contains(w.text, "[") })
	default:
		return interp.IsBuiltin(name) && !coverableBuiltins[name] && !looksUpProgram(args)
	}
}

// breaksBatchFile spots arguments that cmd.exe, which runs batch files, would parse again.
func (j *judge) breaksBatchFile(f frame, args []word, in dirs) bool {
	isBatch := func(path string) bool {
		ext := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
		return ext == ".cmd" || ext == ".bat"
	}
	if !slices.ContainsFunc(args[1:], func(w word) bool { return w.dynamic || strings.ContainsAny(w.text, "&|<>^%!\"\r\n") }) {
		return false
	}
	return isBatch(args[0].text) || runtime.GOOS == "windows" && slices.ContainsFunc(in, func(dir string) bool {
		return !j.files.spend(20) || isBatch(j.find(f, args[0].text, dir))
	})
}
