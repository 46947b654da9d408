package policy

import (
	"cmp"

	"mvdan.cc/sh/v3/syntax"
)

// NullDevice is how a line spells the null device on every system.
const NullDevice = "/dev/null"

// redirections judges a statement's redirections, and gives the frames for its command and for
// the substitutions in its words. Those keep their own stdout but share the command's stderr.
func (j *judge) redirections(f frame, stmt *syntax.Stmt, in dirs) (command, substitutions frame) {
	command, substitutions = f, f
	stdoutIsFile := false
	var output span
	for _, r := range stmt.Redirs {
		stderr := r.N != nil && r.N.Value == "2"
		if j.redirection(f.onRedirection(r), r, in) {
			at := f.onRedirection(r).inLine()
			output = span{cmp.Or(output, at).from, at.to}
			command.writes, command.output, substitutions.output = true, output, output
			stdoutIsFile = stdoutIsFile || !stderr
			substitutions.writes = substitutions.writes || stderr || r.Op == syntax.RdrAll || r.Op == syntax.AppAll
		} else if r.Op == syntax.DplOut && stderr && stdoutIsFile {
			substitutions.writes = true
		}
	}
	for _, r := range stmt.Redirs {
		j.expansions(substitutions, r, in)
	}
	return command, substitutions
}

// onRedirection leaves a heredoc's body out, as other commands may stand between the two.
func (f frame) onRedirection(r *syntax.Redirect) frame {
	return f.on(&syntax.Redirect{OpPos: r.OpPos, N: r.N, Word: r.Word})
}

// redirection reports whether r writes a file.
func (j *judge) redirection(f frame, r *syntax.Redirect, in dirs) bool {
	target := readArgument(r.Word)
	input := r.N == nil || r.N.Value == "0"
	output := r.N == nil || r.N.Value == "1" || r.N.Value == "2"
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		if input {
			return false
		}
	case syntax.DplOut:
		if output && (target == word{text: "1"} || target == word{text: "2"}) {
			return false
		}
	case syntax.RdrIn:
		if input {
			j.openFile(f, target, in, j.files.inside)
			return false
		}
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
		if output {
			return j.openFile(f, target, in, j.files.writable)
		}
	}
	j.ask(f, "is a form of redirection that always asks")
	return false
}

// openFile checks target from every folder, and reports whether it is a file that matters: neither
// the null device nor a scratch file.
func (j *judge) openFile(f frame, target word, in dirs, check func(dir, path string) (string, error)) bool {
	if target.dynamic {
		j.ask(f, "does not name a literal path")
		return true
	}
	if target.text == NullDevice || j.files.isScratch(target.text, j.scope.Env) {
		return false
	}
	for _, dir := range in {
		if _, err := check(dir, target.text); err != nil {
			j.ask(f, err.Error())
			break
		}
	}
	return true
}

// scriptOnStdin lets deny and ask rules see a heredoc or here-string that is fed to a shell.
func (j *judge) scriptOnStdin(f frame, call *syntax.CallExpr, redirects []*syntax.Redirect, in dirs) {
	if len(redirects) == 0 || len(call.Args) == 0 || !shells[baseName(readArgument(call.Args[0]).text)] {
		return
	}
	for _, r := range redirects {
		if body, ok := heredocBody(r); ok {
			j.foreignScript(f.deeper(), body, in)
		} else if r.Op == syntax.WordHdoc {
			j.foreignScript(f.deeper(), readValue(r.Word).text, in)
		}
	}
}
