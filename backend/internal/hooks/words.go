package hooks

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const safeInWord = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+"

// quote makes one shell word of any text. A quote inside is written as '"'"', because
// Codex does not match its rules against a line that has the usual backslash form.
func quote(text string) string {
	if text != "" && strings.Trim(text, safeInWord) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}

func join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func parse(line string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(line), "")
}

// wordsOf gives a command's words without their quotes. A word whose value is only known
// when it runs is given as it was written, and then literal is false.
func wordsOf(line string, call *syntax.CallExpr) (words []string, literal bool) {
	literal = true
	for _, word := range call.Args {
		if isLiteral(word.Parts) {
			if fields, err := expand.Fields(&expand.Config{}, word); err == nil {
				words = append(words, fields...)
				continue
			}
		}
		words, literal = append(words, line[word.Pos().Offset():word.End().Offset()]), false
	}
	return words, literal
}

func isLiteral(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return !isLiteral(part.Parts)
		}
		return true
	})
}

// unwrap gives the line inside a rewritten one, and any other line as it is. A model that has seen
// rewritten lines may imitate them. Its own flags are dropped, so that it cannot choose its name or card.
func (r Route) unwrap(line string) string {
	if inner, wrapped := r.lineInside(line, "exec"); wrapped {
		return r.unwrap(inner)
	}
	return line
}

// ModelsLine gives the line that a model wrote, from the one that its agent reports to have run. It is for display.
func (r Route) ModelsLine(line string) string {
	if inner, relayed := r.lineInside(line, "hook"); relayed {
		return inner
	}
	return r.unwrap(line)
}

// lineInside gives the last word of a line that is one call of the program's subcommand, ending in `-- LINE`.
func (r Route) lineInside(line, subcommand string) (inner string, found bool) {
	if !strings.Contains(line, " "+subcommand+" ") {
		return "", false
	}
	file, err := parse(line)
	if err != nil || len(file.Stmts) != 1 {
		return "", false
	}
	statement := file.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(statement.Redirs) > 0 || statement.Background {
		return "", false
	}
	words, literal := wordsOf(line, call)
	if !literal || len(words) < 4 || words[1] != subcommand || words[len(words)-2] != "--" || !r.isProgram(words[0]) {
		return "", false
	}
	return words[len(words)-1], true
}

// isProgram allows for a link, since two hooks of one agent may know the program by different paths.
func (r Route) isProgram(path string) bool {
	ours, errOurs := os.Stat(r.Program)
	named, errNamed := os.Stat(path)
	return path == r.Program || filepath.IsAbs(path) && errOurs == nil && errNamed == nil && os.SameFile(ours, named)
}

// isPatch reports whether a line only hands a here-document to apply_patch, perhaps in another folder.
// Codex takes such a line for a call of its editing tool, and there is no such program for the gate to run.
func isPatch(line string) bool {
	if !strings.Contains(line, "apply_patch") {
		return false
	}
	file, err := parse(line)
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	isCall := func(statement *syntax.Stmt, program string, arguments int) bool {
		call, isCall := statement.Cmd.(*syntax.CallExpr)
		if !isCall || len(call.Assigns) > 0 || statement.Background {
			return false
		}
		words, literal := wordsOf(line, call)
		return literal && len(words) == arguments+1 && words[0] == program
	}
	patch := file.Stmts[0]
	if both, isList := patch.Cmd.(*syntax.BinaryCmd); isList && both.Op == syntax.AndStmt && isCall(both.X, "cd", 1) && len(both.X.Redirs) == 0 {
		patch = both.Y
	}
	return isCall(patch, "apply_patch", 0) && len(patch.Redirs) == 1 && patch.Redirs[0].Hdoc != nil && isLiteral(patch.Redirs[0].Hdoc.Parts)
}

// mayChangeFolder errs towards yes, which costs only a small file.
func mayChangeFolder(line string) bool {
	return regexp.MustCompile(`(^|[^\w./-])(cd|pushd|popd|source|eval|\.)($|[\s;&|)])`).MatchString(line)
}
