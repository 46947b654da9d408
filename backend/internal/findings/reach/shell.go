package reach

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/internal/findings/suite"
	"runboard/backend/internal/lazyregexp"
)

var (
	shells       = []string{"sh", "bash", "zsh", "dash", "source", "."}
	interpreters = []string{"node", "tsx", "ts-node", "python", "python3", "ruby", "php", "perl", "pwsh", "powershell"}
	// launchers start the program that one of their arguments names.
	launchers = []string{
		"env", "exec", "command", "time", "timeout", "nice", "xargs", "xvfb-run", "cross-env", "dotenv", "npx", "bunx", "pnpx", "c8", "nyc",
		"uv", "uvx", "poetry", "pipenv", "pdm", "hatch", "coverage", "bundle", "mise", "corepack",
	}
	shellShebang = lazyregexp.New(`^#!.*\b(ba|z|da)?sh\b`)
)

// shell follows every command of a script. A `cd` holds until the end of its subshell.
func (w *walk) shell(dir, script string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err == nil {
		w.statements(dir, file.Stmts)
	}
}

func (w *walk) statements(dir string, statements []*syntax.Stmt) {
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Subshell:
				w.statements(dir, node.Stmts)
				return false
			case *syntax.CmdSubst:
				w.statements(dir, node.Stmts)
				return false
			case *syntax.CallExpr:
				var words []string
				for _, word := range node.Args {
					words = append(words, literal(word.Parts))
				}
				if len(words) == 2 && words[0] == "cd" {
					dir = w.folder(dir, words[1])
				}
				w.command(dir, words)
			}
			return true
		})
	}
}

// literal gives a word's text, with "$" for each part that is only known when it runs.
func literal(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += literal(part.Parts)
		default:
			text += "$"
		}
	}
	return text
}

// folder gives where a `cd` leads, or dir if that is not in the tree.
func (w *walk) folder(dir, to string) string {
	if next := path.Join(dir, strings.TrimPrefix(to, "$/")); next == "." || w.tree.Has(next) {
		return next
	}
	return dir
}

// command follows one command, and reports whether its program is one that it knows.
func (w *walk) command(dir string, words []string) (known bool) {
	if len(words) == 0 {
		return false
	}
	program, args := path.Base(words[0]), words[1:]
	if strings.Contains(words[0], "/") {
		w.script(dir, words[0], false)
	}
	switch {
	case w.tool(dir, program, args):
	case slices.Contains(shells, program):
		if line := option(args, "-c", "-ec", "-lc"); line != "" {
			w.shell(dir, line)
		} else if names := operands(args, "-o"); len(names) > 0 {
			w.script(dir, names[0], true)
		}
	case slices.Contains(interpreters, program):
		if module := slices.Index(args, "-m"); module >= 0 {
			return w.command(dir, args[module+1:])
		}
		preloads := []string{"-r", "--require", "--import", "--loader"}
		w.script(dir, option(args, preloads...), false)
		if names := operands(args, preloads...); len(names) > 0 && !slices.Contains(args, "--test") {
			w.script(dir, names[0], false)
			w.tool(dir, path.Base(names[0]), names[1:])
		}
	case slices.Contains(launchers, program):
		// Their options vary too much to be known, so each argument is tried as the program.
		for i, word := range args {
			if !slices.Contains(launchers, path.Base(word)) && w.command(dir, args[i:]) {
				break
			}
		}
	default:
		return w.taskRunner(dir, program, args)
	}
	return true
}

// script follows a file that is run. A name that starts with a variable is looked for beside the scripts seen so far, too.
func (w *walk) script(dir, name string, isShell bool) {
	files := []string{path.Join(dir, name)}
	if rest, computed := strings.CutPrefix(name, "$/"); computed {
		files = []string{path.Join(dir, rest)}
		for seen := range w.parts {
			files = append(files, path.Join(path.Dir(seen.Path), rest))
		}
	}
	for _, file := range files {
		// An edit to the tests themselves is not an edit to how they are run.
		if name == "" || suite.MayHoldTests(path.Base(file)) || !w.depend(file, "the script", whole) {
			continue
		}
		if text := w.tree.Read(file); isShell || path.Ext(file) == ".sh" || shellShebang.MatchString(text) {
			w.shell(dir, text)
		}
	}
}

// option gives the value of the first of some options, written as `-o value` or `--option=value`.
func option(args []string, names ...string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}

// operands gives the arguments before any `--` that are no options, assignments, or values of the given options.
func operands(args []string, takeValues ...string) (names []string) {
	for i, arg := range args {
		switch {
		case arg == "--":
			return names
		case strings.HasPrefix(arg, "-"), strings.Contains(arg, "="), i > 0 && slices.Contains(takeValues, args[i-1]):
		default:
			names = append(names, arg)
		}
	}
	return names
}
