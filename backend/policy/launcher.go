package policy

import (
	"slices"
	"strings"

	"runboard/backend/internal/launchers"
)

var (
	shells        = setOf("sh bash dash ash zsh ksh mksh fish csh tcsh")
	windowsShells = setOf("cmd powershell pwsh")
)

// unspellable is more words than any rule has.
const unspellable = 1 << 24

// launch is what a command would start besides its own program.
type launch struct {
	// spelled is how many of the command's words a rule must hold to name every inner program.
	spelled  int
	commands []innerCommand
	scripts  []string
}

type innerCommand struct {
	// at is the index of the inner program among the outer command's words.
	at   int
	args []word
}

// reach applies deny and ask rules to everything that args would launch, and gives all of it.
func (j *judge) reach(f frame, args []word, in dirs) launch {
	direct := readLaunch(args)
	all := launch{spelled: direct.spelled}
	f = f.deeper()
	f.hidden = f.hidden || j.collecting && hidesFromSandbox(args)
	for _, script := range direct.scripts {
		j.foreignScript(f, script, in)
	}
	for _, inner := range direct.commands {
		if j.stopped(f) {
			break
		}
		j.noteExit(f, inner.args, in, j.guard(f, inner.args, in))
		nested := j.reach(f, inner.args, in)
		all.spelled = max(all.spelled, inner.at+max(nested.spelled, 1))
		all.commands = append(all.commands, inner)
		for _, deeper := range nested.commands {
			all.commands = append(all.commands, innerCommand{inner.at + deeper.at, deeper.args})
		}
	}
	return all
}

func readLaunch(args []word) launch {
	name := baseName(args[0].text)
	l, start, known := findLauncher(args)
	switch {
	case name == "find":
		return readFind(args)
	case !known && !shells[name] && !windowsShells[name]:
		return launch{}
	case len(args) == start+1 && (args[start] == word{text: "--version"} || args[start] == word{text: "--help"}):
		return launch{}
	case name == "command" && len(args) > 1 && strings.EqualFold(args[1].text, "-v"):
		return launch{spelled: 2}
	case shells[name]:
		return readShell(args)
	case windowsShells[name] && len(args) > 1:
		return launch{spelled: len(args), scripts: []string{strings.Join(texts(args[2:]), " ")}}
	}
	return readLauncher(l, args, start)
}

// findLauncher recognises a launcher, and gives the index at which its own arguments start. That is
// past the subcommand for one such as `pnpm --filter web exec`.
func findLauncher(args []word) (l launchers.Launcher, start int, known bool) {
	name := toolName(args[0].text)
	if l, known = launchers.Lookup(name); known {
		return l, 1, true
	}
	for i := 1; i < len(args); i++ {
		text, before := args[i].text, args[i-1].text
		if l, known = launchers.Lookup(name + " " + text); known {
			return l, i + 1, true
		}
		if !isOption(text) && !mayTakeValue(before) && !beforeLaunching[text] && before != "workspace" {
			break
		}
	}
	return l, 1, false
}

// beforeLaunching words may stand before a subcommand that launches, as in `uv tool run`.
var beforeLaunching = setOf("tool workspace recursive")

// mayTakeValue reports whether text is an option whose value could be the next word.
func mayTakeValue(text string) bool { return isOption(text) && !strings.Contains(text, "=") }

// toolName is a program's base name without the version that a package runner takes, as in nyc@15.
func toolName(program string) string {
	name, _, _ := strings.Cut(baseName(program), "@")
	return name
}

func readFind(args []word) launch {
	actions := []string{"-exec", "-execdir", "-ok", "-okdir"}
	var found launch
	for i := 1; i < len(args); i++ {
		if !slices.ContainsFunc(actions, args[i].couldBe) {
			continue
		}
		if args[i].dynamic {
			found.spelled = unspellable
			continue
		}
		start := i + 1
		for i++; i < len(args) && args[i].text != ";" && (args[i].text != "+" || args[i-1].text != "{}"); i++ {
			// A dynamic word could end this action and begin another.
			if args[i].couldBe(";") || args[i].dynamic && args[i].couldBe("+") {
				found.spelled = unspellable
			}
		}
		if start < i {
			found.commands = append(found.commands, innerCommand{start, args[start:i]})
		}
	}
	return found
}

func readShell(args []word) launch {
	script, stdin := false, false
	for i := 1; i < len(args); i++ {
		switch text := args[i].text; {
		case text == "--rcfile" || text == "--init-file":
			i++
		case strings.HasPrefix(text, "--"):
		case isOption(text) || strings.HasPrefix(text, "+"):
			script, stdin = script || strings.Contains(text, "c"), stdin || strings.Contains(text, "s")
			i += strings.Count(text, "o") + strings.Count(text, "O")
		case script:
			return launch{spelled: i + 1, scripts: []string{text}}
		case stdin:
			return launch{spelled: unspellable}
		default:
			return launch{spelled: i + 1}
		}
	}
	// The shell would run whatever arrives on its input.
	return launch{spelled: unspellable}
}

func readLauncher(l launchers.Launcher, args []word, at int) launch {
	if l.Lines {
		return launch{spelled: max(len(args), at+1), scripts: slices.DeleteFunc(texts(args[at:]), isOption)}
	}
	operands, options := l.Operands, true
scan:
	for ; at < len(args); at++ {
		switch text := args[at].text; {
		case options && text == "--":
			options = false
		case options && isOption(text):
			name, value, attached := l.Option(text)
			if name != "" && !attached && at+1 < len(args) {
				at++
				value = args[at].text
			}
			if name != "" && slices.Contains(l.Script, name) {
				return launch{spelled: len(args), scripts: []string{strings.Join(append([]string{value}, texts(args[at+1:])...), " ")}}
			}
			l.Joins = l.Joins || l.HandsToShell(text)
		case l.Assigns && strings.Contains(text, "="):
		case operands > 0:
			operands--
		default:
			break scan
		}
	}
	if at == len(args) {
		if l.HarmlessAlone {
			return launch{spelled: len(args)}
		}
		return launch{spelled: unspellable}
	}
	inner := args[at:]
	if l.Joins && slices.ContainsFunc(inner, isScriptText) {
		return launch{spelled: len(args), scripts: []string{strings.Join(texts(inner), " ")}}
	}
	if l.Appends {
		inner = append(slices.Clip(inner), anyWords)
	}
	return launch{commands: []innerCommand{{at, inner}}}
}

func isScriptText(w word) bool {
	return w.dynamic || strings.ContainsAny(w.text, shellSyntax+" \t") || isAssignment(w.text)
}
