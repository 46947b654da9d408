package policy

import (
	"os"
	"slices"
	"strings"
)

// breadth says how many of a command's first words the rules that "Always" offers hold. The aim is
// to keep the words that say what is done, and to leave open those that say what it is done to.
// The zero breadth offers only the exact command.
type breadth struct {
	// usual is the length of the sensible rule, or 0 if that is the exact command.
	usual int
	// wider is the length of a wider rule that the owner may prefer, or 0 if there is none.
	wider int
	// noRule is set when even the exact rule would cover too much, because what the command does
	// depends on its input. The line is then remembered.
	noRule bool
}

// after gives the breadth of a command whose first count words start the command that b is for.
func (b breadth) after(count int) breadth {
	if b.usual > 0 {
		b.usual += count
	}
	if b.wider > 0 {
		b.wider += count
	}
	return b
}

// breadthReader reads a command that would start in the folders in.
type breadthReader struct {
	files *files
	in    dirs
	depth int
}

func (j *judge) breadthOf(args []word, in dirs) breadth {
	return breadthReader{files: &j.files, in: in}.command(args)
}

func (r breadthReader) command(args []word) breadth {
	r.depth++
	name := familyName(args[0].text)
	switch {
	case args[0].dynamic || r.depth > MaxNesting || consoles[name]:
		return breadth{noRule: true}
	case looksUpProgram(args):
		return breadth{usual: 2}
	case nameIsEnough[args[0].text]:
		return breadth{usual: 1}
	case argumentsMatter[name]:
		return breadth{wider: 1}
	case runsArguments[name] || windowsShells[name]:
		return breadth{}
	case interpreters[name] || shells[name]:
		return r.interpreter(args)
	}
	launcher, _, launches := findLauncher(args)
	if !launches {
		return r.tool(args)
	}
	launched := readLaunch(args)
	if len(launched.commands) == 0 {
		return breadth{}
	}
	inner := launched.commands[0]
	b := r.command(inner.args).after(inner.at)
	if b.usual == 0 && launcher.Appends {
		return breadth{noRule: true}
	}
	if launcher.Elevates {
		return breadth{wider: b.usual, noRule: b.noRule}
	}
	return b
}

// interpreter treats the script file, or Python's module, as the program.
func (r breadthReader) interpreter(args []word) breadth {
	for i := 1; i < len(args); i++ {
		switch text := args[i].text; {
		case text == "-" || text == "/dev/stdin":
			return breadth{noRule: true}
		case text == "--version" || text == "--help":
			return breadth{}
		case text == "--test":
			return breadth{usual: i + 1}
		case text == "-m" && i+1 < len(args):
			return r.script(args, i+1)
		case isOption(text):
		case i == 1:
			return r.script(args, i)
		default:
			// After an option, this word may be code or the option's value.
			return breadth{}
		}
	}
	return breadth{noRule: true}
}

func (r breadthReader) script(args []word, at int) breadth {
	if at == len(args)-1 && !isKnownProgram(args[at].text) {
		return breadth{usual: at + 1}
	}
	return r.command(args[at:]).after(at)
}

// tool reads a program that is neither a launcher nor an interpreter, as far as we know.
func (r breadthReader) tool(args []word) breadth {
	if len(args) == 1 {
		// Nothing shows what arguments would make it do.
		return breadth{}
	}
	name, first := familyName(args[0].text), args[1]
	known := withSubcommands[name]
	option, _, _ := strings.Cut(first.text, "=")
	if at := r.firstVerb(args, known); at > 0 {
		return r.verbs(args, at, known)
	}
	switch {
	case (name == "bun" || name == "deno") && !isOption(first.text):
		return r.script(args, 1)
	case known, codeOptions[option], slices.ContainsFunc(args[1:min(3, len(args))], isCodeOrAddress):
		return breadth{}
	case !first.dynamic && plainOption.MatchString(first.text):
		// The first option tends to pick the mode, as in gofmt -w.
		return breadth{usual: 2, wider: 1}
	}
	return breadth{usual: 1}
}

func isCodeOrAddress(w word) bool {
	return strings.ContainsAny(w.text, " \t\n") || strings.Contains(w.text, "://")
}

// firstVerb finds the subcommand behind any options, and gives 0 if there is none. A word that
// follows an option may be its value, so it counts only if it is a familiar one and nothing surer comes.
func (r breadthReader) firstVerb(args []word, known bool) (familiar int) {
	for i := 1; i < len(args); i++ {
		text, mayBeValue := args[i].text, mayTakeValue(args[i-1].text)
		switch {
		case args[i].dynamic:
			return familiar
		case isOption(text):
		case !r.isWord(text, known):
			if !mayBeValue {
				return familiar
			}
		case !known && i == familiar+1 && familiar > 0 && readingVerbs[args[familiar].text] && !commonVerbs[text] && !isRisky(text):
			// In `tool --json search word`, the last word is what is looked for.
			return familiar
		case !mayBeValue || riskyVerbs[text] || openVerbs[text] || isKnownProgram(text):
			return i
		case familiar == 0 && (commonVerbs[text] || text == "run"):
			familiar = i
		}
	}
	return familiar
}

// isWord reports whether text could be a subcommand. For an unknown tool, the name of a file is not.
func (r breadthReader) isWord(text string, known bool) bool {
	if known {
		return subcommandWord.MatchString(text)
	}
	if commonVerbs[text] || riskyVerbs[text] {
		return true
	}
	return plainWord.MatchString(text) && !slices.ContainsFunc(r.in, func(dir string) bool {
		if !r.files.spend(1) {
			return false
		}
		_, err := os.Lstat(absolute(dir, text))
		return err == nil
	})
}

// verbs follows the subcommands from args[start] to the one that says what is done.
func (r breadthReader) verbs(args []word, start int, known bool) breadth {
	// An unknown tool's third word is more likely an operand than yet another subcommand.
	const mostUnknownWords = 2
	name := familyName(args[0].text)
	for at := start; ; at++ {
		text, end := args[at].text, at+1
		var next word
		if end < len(args) {
			next = args[end]
		}
		wordFollows := !next.dynamic && r.isWord(next.text, known)
		modes, hasModes := harmlessModes[name+" "+text]
		here := breadth{usual: end}
		if next.text == "--help" {
			// Reading about a subcommand is no reason to allow it.
			here = breadth{usual: end + 1, wider: end}
		} else if !known && start == 1 && args[at-1].text != "run" {
			// The whole of a known tool, such as git, is too much to offer.
			here.wider = at
		}
		switch {
		case modes[next.text]:
			return breadth{usual: end + 1, wider: end}
		case openVerbs[text], text == "run" && runsAnything[name]:
			return breadth{}
		case hasModes, riskyVerbs[text]:
			return breadth{wider: end}
		case commonVerbs[text]:
			return here
		case isKnownProgram(text) && !groupWords[text]:
			return r.command(args[at:]).after(at)
		case (text == "run" || text == "run-script") && runsNamed[name]:
			return r.named(args, end)
		case known && !groupWords[text]:
			return here
		case wordFollows && (known || text == "run" || end-start < mostUnknownWords || isRisky(next.text)):
		case groupWords[text], !known && slices.ContainsFunc(args[end:], startsProgram):
			return breadth{}
		default:
			return here
		}
	}
}

func isRisky(text string) bool {
	return riskyVerbs[text] || openVerbs[text] || isKnownProgram(text)
}

// startsProgram reports whether an argument hints that an unknown tool is a launcher.
func startsProgram(w word) bool { return w.text == "--" || !isPath(w.text) && isKnownProgram(w.text) }

// named reads what follows "run" in a tool that takes the name of a script, a file or a package there.
func (r breadthReader) named(args []word, at int) breadth {
	switch {
	case at < len(args) && args[at].text == "-":
		return breadth{noRule: true}
	case at == len(args) || isOption(args[at].text):
		return breadth{}
	case !isPath(args[at].text) && isKnownProgram(args[at].text) && !commonVerbs[args[at].text] && at+1 < len(args):
		return r.command(args[at:]).after(at)
	}
	return breadth{usual: at + 1}
}
