package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/internal/exits"
	"runboard/backend/internal/lazyregexp"
)

// A shape is a harmless way to use a program that no prefix could describe, because a later
// argument can make the program do something else. It is allowed by an exact rule whose pattern
// holds a placeholder. Typed as it stands, each pattern does no harm, so a version of Runboard that
// does not know one allows nothing by it.
const (
	linesPattern      = "sed -n N,Mp"
	substitutePattern = "sed s/OLD/NEW/"
	awkPattern        = "awk PRINT_ONLY"
	apiReadPattern    = "gh api GET"
	// These follow a program's name.
	projectFiles = " PROJECT_FILES"
	anyHelp      = " COMMAND --help"
)

// shapeOf gives the words of the pattern that stands for a command, or nil if there is none.
func (j *judge) shapeOf(args []word, in dirs) []word {
	var pattern string
	switch name := args[0].text; {
	case printsLines(args):
		pattern = linesPattern
	case substitutes(args):
		pattern = substitutePattern
	case onlyPrints(args):
		pattern = awkPattern
	case name == "gh" && !slices.ContainsFunc(args, couldBeOption) && exits.ReadsAPI(texts(args), dynamicAt(args)):
		pattern = apiReadPattern
	case j.staysAmongProjectFiles(args, in):
		pattern = name + projectFiles
	case asksForHelp(args):
		pattern = name + anyHelp
	default:
		return nil
	}
	return literals(strings.Fields(pattern))
}

func dynamicAt(args []word) func(int) bool { return func(i int) bool { return args[i].dynamic } }

// couldBeOption reports whether a word that is known only when the line runs could turn into an option.
func couldBeOption(w word) bool { return w.dynamic && !w.rooted && (w.head == "" || isOption(w.head)) }

// onlyNamesFiles reports whether none of the words is, or could become, an option.
func onlyNamesFiles(args []word) bool {
	return !slices.ContainsFunc(args, func(w word) bool { return isOption(w.text) || couldBeOption(w) })
}

var linesScript = lazyregexp.New(`^((\d+|\$)(,(\+?\d+|\$))?p(; ?|$))+$`)

// printsLines reports whether args are `sed -n '1,80p'` or the like, which is how agents page through files.
func printsLines(args []word) bool {
	return len(args) >= 3 && args[0].text == "sed" && args[1].text == "-n" && !args[2].dynamic &&
		linesScript.MatchString(args[2].text) && onlyNamesFiles(args[3:])
}

// substitution matches s commands with none of the flags that write a file or start a program. Versions of sed
// disagree on a delimiter inside brackets, so the delimiter and the backslash may not stand there.
var substitution = func() *lazyregexp.Regexp {
	var forms []string
	for _, delimiter := range []string{"/", `\|`, "#"} {
		search := strings.ReplaceAll(`(?:[^D\\\n\[]|\\[^\nc]|\[\^?(?:[^D\\\n\[\]^]|\[:[a-z]+:\])+\])*`, "D", delimiter)
		replacement := strings.ReplaceAll(`(?:[^D\\\n]|\\[^\nc])*`, "D", delimiter)
		forms = append(forms, "s"+delimiter+search+delimiter+replacement+delimiter+`[gI\d]*`)
	}
	return lazyregexp.New(`^(?:(?:` + strings.Join(forms, "|") + `)(?:; ?|$))+$`)
}()

// substitutes reports whether args are `sed 's/a/b/'` or the like, which prints and changes no file.
func substitutes(args []word) bool {
	at := 1
	if len(args) > at && (args[at] == word{text: "-E"} || args[at] == word{text: "-r"}) {
		at++
	}
	return args[0].text == "sed" && len(args) > at && !args[at].dynamic && substitution.MatchString(args[at].text) && onlyNamesFiles(args[at+1:])
}

// beyondPrinting finds whatever could make awk start a program, open a file or a connection of its own
// choice, or read the environment. It does not parse, so it also finds these inside strings.
var beyondPrinting = lazyregexp.New(`(?s)system|getline|ENVIRON|ARGV|SYMTAB|extension|@|\\\r?\n|\||print.*>`)

// onlyPrints reports whether args are `awk '{print $1}'` or the like.
func onlyPrints(args []word) bool {
	at := 1
	if len(args) > at && !args[at].dynamic && strings.HasPrefix(args[at].text, "-F") {
		if args[at].text == "-F" {
			at++
		}
		at++
	}
	return args[0].text == "awk" && len(args) > at && !slices.ContainsFunc(args, isDynamic) && onlyNamesFiles(args[at:]) &&
		!beyondPrinting.MatchString(strings.ReplaceAll(args[at].text, "||", "")) &&
		!slices.ContainsFunc(args[at+1:], func(w word) bool { return strings.HasPrefix(w.text, "/inet") })
}

// fileTools have the letters of the options with which they touch only the paths that they are given.
var fileTools = map[string]string{"mkdir": "pv", "rmdir": "v", "cp": "fnpv", "mv": "fnv", "rm": "fv"}

// staysAmongProjectFiles reports whether a file tool is given only literal paths that a redirection could write to.
func (j *judge) staysAmongProjectFiles(args []word, in dirs) bool {
	name := args[0].text
	letters, isFileTool := fileTools[name]
	if !isFileTool || slices.ContainsFunc(args, isDynamic) {
		return false
	}
	var paths []string
	for _, text := range texts(args[1:]) {
		if !isOption(text) {
			paths = append(paths, text)
		} else if text == "-" || strings.Trim(text[1:], letters) != "" {
			return false
		}
	}
	if len(paths) == 0 {
		return false
	}
	touched := slices.Clone(paths)
	if name == "cp" || name == "mv" {
		// If the last path is a folder, the others land in it under their own names, and one of those could be a link.
		for _, source := range paths[:len(paths)-1] {
			touched = append(touched, paths[len(paths)-1]+"/"+filepath.Base(source))
		}
	}
	for _, dir := range in {
		for _, path := range touched {
			// These tools act on a link itself, so the folder that holds it must be the project's too.
			parent, _ := filepath.Split(strings.TrimRight(path, "/"))
			_, errPath := j.files.writable(dir, path)
			_, errParent := j.files.writable(dir, parent+".")
			if errPath != nil || errParent != nil {
				return false
			}
		}
	}
	return true
}

// asksForHelp reports whether args are `tool --help` or `tool some command --help`. A script may not
// know the option, and a known launcher or task runner may pass it on, so neither counts.
func asksForHelp(args []word) bool {
	const mostWords = 3
	name, last := args[0].text, len(args)-1
	if last < 1 || last > mostWords+1 || args[last].text != "--help" || slices.ContainsFunc(args, isDynamic) {
		return false
	}
	if !plainWord.MatchString(name) || isKnownProgram(name) && name != "gh" || nameIsEnough[name] {
		return false
	}
	return !slices.ContainsFunc(args[1:last], func(w word) bool {
		return !plainWord.MatchString(w.text) || openVerbs[w.text] || w.text == "run" && name != "gh" || isKnownProgram(w.text)
	})
}
