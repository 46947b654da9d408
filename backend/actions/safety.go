package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runboard/backend/internal/launchers"
)

const (
	choosesProgram = "would choose the program to run. Write the program out, and use the value in its arguments."
	becomesCode    = "would become part of a script for %s. Pass it after the script as an argument, or as NAME={name} before the program."
	// maxWords bounds the search through launchers, whose options can be read in several ways.
	maxWords = 500
)

// refuse blames the first placeholder in words, if there is one.
func refuse(words []word, format string, args ...any) error {
	for _, w := range words {
		if names := w.names(); len(names) > 0 {
			return invalid("{%s} %s", names[0], fmt.Sprintf(format, args...))
		}
	}
	return nil
}

// checkWords refuses a command in which a placeholder would be run or evaluated.
func checkWords(words []word) error {
	if len(argvTemplate(words).used()) == 0 {
		return nil
	}
	if len(words) > maxWords {
		return invalid("A command with placeholders is limited to %d arguments. Move it into a script.", maxWords)
	}
	// starts marks the words that may be a program.
	starts := make([]bool, len(words))
	starts[0] = true
	for i, w := range words {
		// An interpreter with a script option counts wherever it stands, as in docker run IMAGE sh -c.
		if known, ok := interpreters[programName(w)]; ok && (starts[i] || !known.inline) {
			if err := known.check(words[i:]); err != nil {
				return err
			}
		}
		if starts[i] {
			if err := checkProgram(words[i:], starts[i:]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkProgram checks one command, and marks in starts the programs that it would launch.
func checkProgram(words []word, starts []bool) error {
	name, arguments := programName(words[0]), words[1:]
	if err := refuse(words[:1], choosesProgram); err != nil {
		return err
	}
	switch {
	case strings.Contains(name, unknown):
		return refuse(arguments, "goes to a program that is known only when the line runs. Write the program out.")
	case evaluates(name):
		return refuse(arguments, "goes to %s, which could evaluate it. Pass it straight to a program.", name)
	case len(arguments) == 0:
		return nil
	}
	for i, argument := range arguments {
		if known, ok := launchers.Lookup(name + " " + argument.outline()); ok {
			return checkLauncher(known, name+" "+argument.outline(), arguments[i+1:], starts[i+2:])
		}
	}
	if known, ok := launchers.Lookup(name); ok {
		return checkLauncher(known, name, arguments, starts[1:])
	}
	return checkSpecial(name, words, starts)
}

// checkSpecial covers the programs that evaluate only certain arguments.
func checkSpecial(name string, words []word, starts []bool) (err error) {
	const isEvaluated = "goes to %s in a place where it would be evaluated. Move it to a plain argument."
	first := words[1].outline()
	for i := 1; i < len(words); i++ {
		before, evaluated := words[i-1].outline(), false
		switch name {
		case "find":
			starts[i] = starts[i] || slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, before)
		case "test", "[":
			// -v evaluates an array subscript.
			evaluated = before == "-v" || strings.Contains(before, unknown)
		case "printf":
			evaluated = i == 1 || strings.HasPrefix(first, "-") || strings.HasPrefix(first, unknown)
		case "ssh":
			evaluated = i > 1 || strings.HasPrefix(first, "-")
		case "git":
			evaluated = before == "-c" && strings.HasPrefix(first, "-") || before == "--exec"
		case "pwsh", "powershell":
			evaluated = !slices.ContainsFunc(words[:i-1], func(w word) bool { return strings.EqualFold(w.outline(), "-file") })
		}
		if evaluated {
			err = cmp.Or(err, refuse(words[i:i+1], isEvaluated, name))
		}
	}
	return err
}

// checkLauncher marks in starts each argument that could be the launched program. An option that is
// not known to be a flag is read both with a value and without.
func checkLauncher(l launchers.Launcher, name string, arguments []word, starts []bool) error {
	// reached[i] holds the counts of operands with which argument i can be reached.
	reached := make([][2]bool, len(arguments)+2)
	reached[0][0] = true
	for i, argument := range arguments {
		text := argument.outline()
		variable, _, assigns := strings.Cut(text, "=")
		for operands := range l.Operands + 1 {
			var err error
			switch {
			case !reached[i][operands]:
			case l.HandsToShell(text):
				err = refuse(arguments[i:], becomesCode, name)
			case strings.HasPrefix(text, "-"):
				err = refuse(arguments[i:i+1], "would be an option of %s, and so could choose the program to run.", name)
				reached[i+1][operands] = true
				if !slices.Contains(l.Flags, text) && text != "--" && !assigns {
					reached[i+2][operands] = true
				}
			case operands < l.Operands:
				reached[i+1][operands+1] = true
			case assigns && !strings.Contains(variable, unknown):
				err = checkVariable(variable, argument)
				reached[i+1][operands] = true
			default:
				starts[i] = true
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func checkVariable(name string, value word) error {
	if loaderVariable.MatchString(name) {
		return refuse([]word{value}, "would set %s, which chooses what programs load or run. Use another variable.", name)
	}
	return nil
}

func (in interpreter) check(words []word) error {
	name := programName(words[0])
	codeNext, hasCode := false, false
	for i := 1; i < len(words); i++ {
		text := words[i].outline()
		option, _, hasValue := strings.Cut(text, "=")
		long := strings.HasPrefix(text, "--")
		isCode := false
		switch {
		case in.script.MatchString(text):
			codeNext = true
			if in.valued != nil && in.valued.MatchString(text) {
				i++
			}
		case in.valued != nil && in.valued.MatchString(text):
			i++
		case strings.HasPrefix(text, "-"):
			// A value joined to a short option may be code, as in -e{x}.
			isCode = !long || !hasValue || strings.Contains(option, unknown) || in.script.MatchString(option)
			hasCode = hasCode || in.script.MatchString(option)
			if long && !hasValue && !codeNext && i+2 < len(words) && in.script.MatchString(words[i+2].outline()) {
				i++
			}
		case codeNext || in.inline && !hasCode:
			// The empty word is the suffix of sed -i ''.
			isCode, codeNext, hasCode = true, false, text != ""
		case !in.anywhere:
			return nil
		}
		if isCode {
			if err := refuse(words[i:i+1], becomesCode, name); err != nil {
				return err
			}
		}
		if hasCode && in.single {
			return nil
		}
	}
	return nil
}
