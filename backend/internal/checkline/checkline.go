// Package checkline finds the command inside a line that only dresses it up, as
// `cd /repo && npm test 2>&1 | tail -20` does with `npm test`. Agents run checks
// that way, and such a run can count as the check.
//
// It judges nothing. Give it only lines that package policy has found valid,
// since that is what bounds their length and nesting.
package checkline

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Line is a command with what surrounds it. Every text is cut from the line as it was written.
type Line struct {
	// Dir is the folder of a leading `cd DIR &&`, without its quotes, or empty.
	Dir string
	// Command is the first stage of the pipeline, without `2>&1` or enclosing brackets.
	Command string
	// MergesErrors is set when the command's error output goes where its output does.
	MergesErrors bool
	// Filters are the later stages, and Rest is all of them as one line.
	Filters []string
	Rest    string
}

// Split takes a line apart. It reports false for any other structure, such as a
// second statement, a negation or a redirection of the command to a file.
func Split(text string) (Line, bool) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
	if err != nil || len(file.Stmts) != 1 || strings.Contains(text, "<<") {
		return Line{}, false
	}
	source := func(from, to syntax.Node) string { return text[from.Pos().Offset():to.End().Offset()] }

	var line Line
	statement := file.Stmts[0]
	if both, ok := statement.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt && isPlain(statement) {
		line.Dir = folderOf(both.X)
		if line.Dir == "" {
			return Line{}, false
		}
		statement = both.Y
	}

	stages, pipes := stagesOf(statement)
	first := stages[0]
	if first.Cmd == nil || first.Negated || first.Background || first.Coprocess {
		return Line{}, false
	}
	for _, redirect := range first.Redirs {
		if source(redirect, redirect) != "2>&1" {
			return Line{}, false
		}
	}
	line.MergesErrors = len(first.Redirs) > 0 || len(pipes) > 0 && pipes[0] == syntax.PipeAll
	line.Command = source(first.Cmd, first.Cmd)
	if inner := enclosed(first.Cmd); len(inner) > 0 {
		line.Command = strings.TrimRight(source(inner[0], inner[len(inner)-1]), "; \t")
	}

	for i, stage := range stages[1:] {
		if i > 0 && pipes[i] == syntax.PipeAll {
			return Line{}, false
		}
		line.Filters = append(line.Filters, source(stage, stage))
		line.Rest = source(stages[1], stage)
	}
	return line, true
}

// stagesOf flattens a pipeline. pipes[i] stands between stages[i] and stages[i+1].
func stagesOf(statement *syntax.Stmt) (stages []*syntax.Stmt, pipes []syntax.BinCmdOperator) {
	pipe, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok || pipe.Op != syntax.Pipe && pipe.Op != syntax.PipeAll || !isPlain(statement) {
		return []*syntax.Stmt{statement}, nil
	}
	left, leftPipes := stagesOf(pipe.X)
	right, rightPipes := stagesOf(pipe.Y)
	return append(left, right...), append(append(leftPipes, pipe.Op), rightPipes...)
}

func isPlain(statement *syntax.Stmt) bool {
	return !statement.Negated && !statement.Background && !statement.Coprocess && len(statement.Redirs) == 0
}

// enclosed gives the statements between ( ) or { }, and nil for any other command.
func enclosed(command syntax.Command) []*syntax.Stmt {
	switch group := command.(type) {
	case *syntax.Subshell:
		return group.Stmts
	case *syntax.Block:
		return group.Stmts
	}
	return nil
}

// folderOf gives the argument of `cd DIR` if the shell would take it as written, and otherwise "".
func folderOf(statement *syntax.Stmt) string {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || !isPlain(statement) || len(call.Assigns) > 0 || len(call.Args) != 2 || call.Args[0].Lit() != "cd" {
		return ""
	}
	word := call.Args[1]
	if bare := word.Lit(); bare != "" && !strings.ContainsAny(bare, `\~*?[{`) {
		return bare
	}
	if len(word.Parts) != 1 {
		return ""
	}
	switch quoted := word.Parts[0].(type) {
	case *syntax.SglQuoted:
		if !quoted.Dollar {
			return quoted.Value
		}
	case *syntax.DblQuoted:
		if inside := (&syntax.Word{Parts: quoted.Parts}).Lit(); !quoted.Dollar && !strings.Contains(inside, `\`) {
			return inside
		}
	}
	return ""
}
