package policy

import (
	"slices"
	"strings"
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
	for _, script := range direct.scripts {
		j.foreignScript(f, script, in)
	}
	for _, inner := range direct.commands {
		if j.stopped(f) {
			break
		}
		j.guard(f, inner.args, in)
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
	l, known := launchers[name]
	switch {
	case name == "find":
		return readFind(args)
	case !known && !shells[name] && !windowsShells[name]:
		return launch{}
	case len(args) == 2 && (args[1] == word{text: "--version"} || args[1] == word{text: "--help"}):
		return launch{}
	case name == "command" && len(args) > 1 && strings.EqualFold(args[1].text, "-v"):
		return launch{}
	case shells[name]:
		return readShell(args)
	case windowsShells[name] && len(args) > 1:
		return launch{spelled: len(args), scripts: []string{strings.Join(texts(args[2:]), " ")}}
	}
	return l.read(args)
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

func (l launcher) read(args []word) launch {
	operands, options, at := l.operands, true, 1
scan:
	for ; at < len(args); at++ {
		switch text := args[at].text; {
		case options && text == "--":
			options = false
		case options && isOption(text):
			name, value, attached := l.option(text)
			if name != "" && !attached && at+1 < len(args) {
				at++
				value = args[at].text
			}
			if name != "" && slices.Contains(l.script, name) {
				return launch{spelled: len(args), scripts: []string{strings.Join(append([]string{value}, texts(args[at+1:])...), " ")}}
			}
		case l.assigns && strings.Contains(text, "="):
		case operands > 0:
			operands--
		default:
			break scan
		}
	}
	if at == len(args) {
		if l.harmlessAlone {
			return launch{spelled: len(args)}
		}
		return launch{spelled: unspellable}
	}
	inner := args[at:]
	if l.joins && slices.ContainsFunc(inner, isScriptText) {
		return launch{spelled: len(args), scripts: []string{strings.Join(texts(inner), " ")}}
	}
	if l.appends {
		inner = append(slices.Clip(inner), anyWords)
	}
	return launch{commands: []innerCommand{{at, inner}}}
}

func isScriptText(w word) bool {
	return w.dynamic || strings.ContainsAny(w.text, shellSyntax+" \t") || isAssignment(w.text)
}

// option names the option in text that takes a value, if there is one, as getopt would read it.
func (l launcher) option(text string) (name, value string, attached bool) {
	takesValue := slices.Concat(l.script, l.values)
	if strings.HasPrefix(text, "--") {
		name, value, attached = strings.Cut(text, "=")
		if i := slices.IndexFunc(takesValue, func(option string) bool { return strings.HasPrefix(option, name) }); i >= 0 {
			return takesValue[i], value, attached
		}
		return "", "", false
	}
	for i := 1; i < len(text); i++ {
		name = "-" + text[i:i+1]
		if slices.Contains(l.optional, name) {
			break
		}
		if slices.Contains(takesValue, name) {
			return name, text[i+1:], i+1 < len(text)
		}
	}
	return "", "", false
}
