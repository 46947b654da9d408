package mcpconfig

import (
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// fieldScript is how findTokens is told that a command or an argument is code for a shell or an interpreter.
const fieldScript = "script"

var (
	interpreter = lazyregexp.New(`(?i)(^|[/\\])((ba|da|z|k|fi|a)?sh|su|node|bun|deno|python[\d.]*|ruby|perl|php)(\.exe)?$`)
	scriptFlag  = lazyregexp.New(`^(-[a-z]*[cepr]|--eval|--print|--command|eval)$`)
	// These programs join all their arguments into one line for a shell.
	joiningProgram  = lazyregexp.New(`(?i)(^|[/\\])(cmd|powershell|pwsh|ssh|wsl)(\.exe)?$`)
	scriptExpansion = lazyregexp.New("^\\$|^%\\w+%$|\\$\\(|`")

	headerOption = lazyregexp.New(`^(-H|--headers?)$`)
	envOption    = lazyregexp.New(`^(-e|--env)$`)

	quotedValue = lazyregexp.New(`^(?:"((?:[^"\\]|\\.|"")*)"|'((?:[^']|'')*)'|\{((?:[^{}]|\}\})*)\})(?:$|[\s;,&|)}\]"'])`)
	inQuery     = lazyregexp.New(`(\?|(\?|://)\S*&)$`)

	// Each of these finds the first thing that is no longer part of a value.
	endOfScriptWord = lazyregexp.New(`[\s;&|<>)"']`)
	endOfQueryValue = lazyregexp.New(`[\s&"]`)
	endOfJSONValue  = lazyregexp.New(`[\s,}\]]`)
	endOfQuoted     = map[byte]*lazyregexp.Regexp{'"': lazyregexp.New(`"`), '\'': lazyregexp.New(`'`)}
	endOfWord       = lazyregexp.New(`\s`)
	endOfProperty   = lazyregexp.New(`;\s*($|[A-Za-z][\w .]*=)`)
	endOfSetting    = lazyregexp.New(`;\s*($|[A-Za-z][\w .]*=)|\s+([\w.-]+=|--?[A-Za-z])|\n`)
)

// scriptsOf lists the command and the arguments of a spec that are run as code.
func scriptsOf(spec api.ServerSpec) (scripts []string) {
	words := SplitCommand(spec.Command)
	inCommand := len(words)
	words = append(words, spec.Args...)
	for i, word := range words {
		before := words[:i]
		if len(before) > 0 && before[i-1] == "--" {
			before = before[:i-1]
		}
		follows := len(before) > 0 && scriptFlag.MatchString(before[len(before)-1]) && slices.ContainsFunc(before, interpreter.MatchString)
		if !follows && !slices.ContainsFunc(before, joiningProgram.MatchString) {
			continue
		}
		if i < inCommand {
			word = spec.Command
		}
		scripts = append(scripts, word)
	}
	return scripts
}

// valueExtent finds the value that is introduced at text[name:start], as in
// "--password=" or "Password=". Where it ends depends on what the text is. A
// token that is cut short leaves its rest in the file, so the longest reading
// wins, except in code: what is taken for a token is hidden from the owner who
// accepts the entry, and that must never hide a command.
func valueExtent(at place, text string, name, start int) (int, int) {
	if quoted := quotedValue.FindStringSubmatchIndex(text[start:]); quoted != nil {
		// One of the three groups has matched, and the others are -1.
		from, to := start+max(quoted[2], quoted[4], quoted[6]), start+max(quoted[3], quoted[5], quoted[7])
		if text[start] != '{' || strings.Contains(text, ";") {
			return from + len(authScheme.FindString(text[from:to])), to
		}
	}
	isHeader := strings.Contains(text[name:start], ":")
	start += len(authScheme.FindString(text[start:]))
	before := text[:name]
	opensText := before == "" || strings.HasPrefix(before, "-") && strings.IndexAny(before, "= ") == len(before)-1 && strings.HasSuffix(before, "=")
	var end *lazyregexp.Regexp
	switch {
	case at.field == fieldScript || at.field == fieldHelper:
		end = endOfScriptWord
	case inQuery.MatchString(before):
		end = endOfQueryValue
	case strings.HasSuffix(strings.TrimRight(before, " "), ";"):
		end = endOfProperty
	case strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'"):
		end = endOfQuotation(text, name)
	case !opensText || at.field == fieldCommand:
		end = endOfWord
	case at.field == fieldArgument && (text[name] == '-' || isHeader || envOption.MatchString(at.name) || before == "--env="):
		return start, len(text)
	default:
		end = endOfSetting
	}
	if found := end.FindStringIndex(text[start:]); found != nil {
		return start, start + found[0]
	}
	return start, len(text)
}

// endOfQuotation ends a value whose name follows a quote. Either the quote is
// round the name alone, as in JSON, or round the name and the value together.
func endOfQuotation(text string, name int) *lazyregexp.Regexp {
	quote := text[name-1]
	if closing := strings.IndexByte(text[name:], quote); closing >= 0 && !strings.ContainsAny(text[name:name+closing], ":= ") {
		return endOfJSONValue
	}
	return endOfQuoted[quote]
}
