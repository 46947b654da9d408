package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
)

// maxParsedBytes bounds the work on scripts within scripts, each of which is parsed anew.
const maxParsedBytes = 8 * MaxLineBytes

func (j *judge) line(line string) {
	defer func() {
		// A fault in the parser must cost the caller one line, and not the app.
		if fault := recover(); fault != nil {
			j.raise(api.OutcomeInvalid, fmt.Sprintf("The command could not be read (%v). Write it more simply.", fault))
		}
	}()
	switch {
	case len(line) > MaxLineBytes:
		j.raise(api.OutcomeInvalid, "The command is longer than the limit of 128 KiB. Put it in a script file.")
	case strings.Contains(line, "\x00"):
		j.raise(api.OutcomeInvalid, "The command holds a NUL byte, which no program can be given. Remove it.")
	default:
		j.script(frame{alone: true}, line, dirs{j.scope.Root})
	}
}

// script judges the line itself, or a script that the frame's command holds.
func (j *judge) script(f frame, source string, in dirs) {
	if j.parsed += len(source); j.parsed > maxParsedBytes {
		j.refuseNesting()
	}
	if j.stopped(f) {
		return
	}
	f.outer, f.source, f.at, f.piped = f.inLine(), source, span{0, len(source)}, false
	file, err := parse(source)
	switch {
	case errors.Is(err, errTooDeep):
		j.refuseNesting()
	case err == nil && len(file.Stmts) > 0:
		f.alone = f.alone && len(file.Stmts) == 1
		j.statements(f, file.Stmts, in)
	case f.guardsOnly:
	case err != nil:
		j.raise(api.OutcomeInvalid, fmt.Sprintf("%s is not valid Bash: %v.", f.part(), err))
	default:
		j.raise(api.OutcomeInvalid, "There is no command to run.")
	}
	if strings.Contains(source, "\r") {
		if strings.Count(source, "\r") > strings.Count(source, "\r\n") {
			j.ask(f, "holds a carriage return, which shells read in different ways")
		}
		// Bash, which runs the line if it is approved, reads a carriage return as a letter.
		j.foreignScript(f, strings.ReplaceAll(source, "\r", "_"), in)
	}
}

// foreignScript lets deny and ask rules see a script that Runboard would not run itself.
func (j *judge) foreignScript(f frame, source string, in dirs) {
	f.guardsOnly, f.alone = true, false
	j.script(f, source, in)
}

func (j *judge) statements(f frame, stmts []*syntax.Stmt, in dirs) flow {
	out := in.unchanged()
	for _, stmt := range stmts {
		out = j.statement(f, stmt, j.either(f, out.ok, out.failed))
	}
	return out
}

func (j *judge) statement(f frame, stmt *syntax.Stmt, in dirs) flow {
	if j.stopped(f) {
		return in.unchanged()
	}
	f = f.on(stmt)
	if stmt.Background || stmt.Coprocess || stmt.Disown {
		j.ask(f, "runs in the background, which always asks")
	}
	f.alone = f.alone && !stmt.Negated && len(stmt.Redirs) == 0
	inner, substitutions := j.redirections(f, stmt, in)
	out := in.unchanged()
	switch cmd := stmt.Cmd.(type) {
	case nil:
		j.ask(f, "is a redirection with no command, which always asks")
	case *syntax.CallExpr:
		j.expansions(substitutions, cmd, in)
		j.scriptOnStdin(inner, cmd, stmt.Redirs, in)
		out = j.call(inner.on(cmd), cmd, in)
	case *syntax.BinaryCmd:
		out = j.chain(inner, cmd, in)
	case *syntax.Block:
		out = j.statements(inner.deeper(), cmd.Stmts, in)
	case *syntax.Subshell:
		inner.piped = false
		j.statements(inner.deeper(), cmd.Stmts, in)
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			j.ask(f, "has no command to time")
			break
		}
		out = j.statement(inner.deeper(), cmd.Stmt, in)
	case *syntax.ForClause:
		j.forLoop(inner, cmd, in)
	case *syntax.WhileClause:
		j.repeated(inner, slices.Concat(cmd.Cond, cmd.Do), in)
	case *syntax.IfClause:
		out = j.conditional(inner, cmd, in)
	case *syntax.DeclClause:
		j.guard(f, literals([]string{cmd.Variant.Value}), in)
		j.expansions(inner, cmd, in)
		if cmd.Variant.Value == "export" {
			j.export(inner, cmd, in)
		} else {
			j.ask(f, "is "+describe(cmd)+", which always asks")
		}
	default:
		j.ask(f, "is "+describe(cmd)+", which always asks")
		j.expansions(inner, cmd, in)
	}
	if len(stmt.Redirs) > 0 {
		out.failed = j.either(f, in, out.failed)
	}
	if stmt.Negated {
		out.ok, out.failed = out.failed, out.ok
	}
	return out
}

// chain judges commands joined by && and ||, or by pipes. Their tree is as deep as the chain is
// long, so it is unrolled and does not count as nesting.
func (j *judge) chain(f frame, last *syntax.BinaryCmd, in dirs) flow {
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		link, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(link) != isPipe(last) || left.Negated || left.Background || len(left.Redirs) > 0 {
			break
		}
		links = append(links, link)
	}
	slices.Reverse(links)
	f.alone, f.piped = false, f.piped || isPipe(last)
	out := j.statement(f, links[0].X, in)
	for _, link := range links {
		switch link.Op {
		case syntax.AndStmt:
			next := j.statement(f, link.Y, out.ok)
			out = flow{next.ok, j.either(f, out.failed, next.failed)}
		case syntax.OrStmt:
			next := j.statement(f, link.Y, out.failed)
			out = flow{j.either(f, out.ok, next.ok), next.failed}
		default:
			j.statement(f, link.Y, in)
			out = in.unchanged()
		}
	}
	return out
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// expansions judges every expansion and statement that lies anywhere below root.
func (j *judge) expansions(f frame, root syntax.Node, in dirs) {
	const maxTreeDepth = 20 * MaxNesting
	f.piped = false
	frames := append(make([]frame, 0, 4), f)
	syntax.Walk(root, func(node syntax.Node) bool {
		if node == nil {
			frames = frames[:len(frames)-1]
			return true
		}
		f := frames[len(frames)-1]
		if len(frames) > maxTreeDepth {
			j.refuseNesting()
		}
		if j.stopped(f) {
			return false
		}
		switch node := node.(type) {
		case *syntax.Stmt:
			j.statement(f.deeper(), node, in)
			return false
		case *syntax.DblQuoted:
			for _, part := range node.Parts {
				if _, literal := heredocText(part); !literal {
					j.expansions(f, part, in)
				}
			}
			return false
		case *syntax.CmdSubst:
			if node.TempFile || node.ReplyVar {
				j.ask(f.on(node), "runs in the shell itself, which always asks")
			}
			j.statements(f.deeper(), node.Stmts, in)
			return false
		case *syntax.ParamExp:
			if isKnownParameter(node) {
				break
			}
			if !j.isOwnVariable(node) {
				j.ask(f.on(node), "expands a variable; only $?, $PWD, $HOME and those that the line has set run unasked")
			}
			f = f.deeper()
		case *syntax.ArithmExp, *syntax.ProcSubst, *syntax.ExtGlob:
			j.ask(f.on(node), "is "+describe(node)+", which always asks")
		case *syntax.ParenArithm, *syntax.ParenTest:
			f = f.deeper()
		}
		frames = append(frames, f)
		return true
	})
}

func describe(node syntax.Node) string {
	switch node.(type) {
	case *syntax.CaseClause, *syntax.TestClause:
		return "a conditional other than `if`"
	case *syntax.FuncDecl:
		return "a function"
	case *syntax.ArithmCmd, *syntax.ArithmExp, *syntax.LetClause:
		return "arithmetic"
	case *syntax.DeclClause:
		return "a change to the shell's variables"
	case *syntax.ProcSubst:
		return "a process substitution"
	case *syntax.ExtGlob:
		return "an extended glob"
	}
	return "shell syntax that no rule can cover"
}
