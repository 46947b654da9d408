package policy

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
)

// Call is a command about to start, with its words expanded.
type Call struct {
	Argv []string
	Dir  string
	// Assigns are the variables that differ from the scope's environment.
	Assigns []string
}

// CheckCall judges a command again now that its words, and the links on its paths, are known.
func (s *Set) CheckCall(call Call, scope Scope) error {
	j := newJudge(s, scope)
	j.running = true
	source := strings.Join(call.Argv, " ")
	j.command(frame{source: source, at: span{0, len(source)}, assigns: call.Assigns}, literals(call.Argv), dirs{call.Dir})
	if j.outcome != api.OutcomeRun {
		return api.Errorf(api.CodeRefused, "%s", j.reason)
	}
	return nil
}

// CheckOpen judges a redirection's target again, and gives the path to open, free of links.
func CheckOpen(dir, path string, write bool, scope Scope) (string, error) {
	project := files{root: scope.Root}
	if project.isScratch(path, scope.Env) {
		return path, nil
	}
	check := project.inside
	if write {
		check = project.writable
	}
	resolved, err := check(dir, path)
	if err != nil {
		return "", api.Errorf(api.CodeRefused, "%s %w.", cite(path), err)
	}
	return resolved, nil
}

// Runnable parses a script for the interpreter, with each literal word replaced by the very text
// that Decide reads in it. The two then cannot disagree about quoting or escapes.
func Runnable(script string) (*syntax.File, error) {
	file, err := parse(script)
	if err != nil {
		return nil, err
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			for _, assign := range node.Assigns {
				pin(assign.Value, readValue)
			}
			for _, arg := range node.Args {
				pin(arg, readArgument)
			}
		case *syntax.Redirect:
			if node.Op == syntax.WordHdoc {
				pin(node.Word, readValue)
			} else if node.Op != syntax.Hdoc && node.Op != syntax.DashHdoc {
				pin(node.Word, readArgument)
			}
		case *syntax.DblQuoted:
			for i, part := range node.Parts {
				if text, ok := heredocText(part); ok {
					node.Parts[i] = &syntax.SglQuoted{Value: text}
				}
			}
		}
		return true
	})
	return file, nil
}

func pin(w *syntax.Word, read func(*syntax.Word) word) {
	if known := read(w); w != nil && !known.dynamic {
		w.Parts = []syntax.WordPart{&syntax.SglQuoted{Left: w.Pos(), Value: known.text}}
	}
}
