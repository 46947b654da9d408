package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

func filesIn(folder, extension string) (files []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == extension {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files
}

func codexRules(p Place) (set RuleSet) {
	files := filesIn(filepath.Join(cmp.Or(p.Getenv("CODEX_HOME"), filepath.Join(p.Home, ".codex")), "rules"), ".rules")
	for _, folder := range p.folders() {
		files = append(files, filesIn(filepath.Join(folder, ".codex", "rules"), ".rules")...)
	}
	for _, name := range files {
		if file, err := textfile.Read(name, jsonfile.MaxSize); err == nil {
			set = append(set, prefixRules(name, file.Text)...)
		}
	}
	return denialsFirst(set)
}

// prefixRules reads the calls of prefix_rule in a Starlark file, as far as their arguments are written out.
func prefixRules(file, text string) (set RuleSet) {
	token := regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|\S`)
	tokens := slices.DeleteFunc(token.FindAllString(text, -1), func(token string) bool { return token[0] == '#' })
	for at := range tokens {
		if tokens[at] != "prefix_rule" || at+1 == len(tokens) || tokens[at+1] != "(" {
			continue
		}
		arguments := map[string][]string{"decision": {`"allow"`}}
		for position, argument := range itemsOf(tokens[at+1:]) {
			if len(argument) > 2 && argument[1] == "=" {
				arguments[argument[0]] = argument[2:]
			} else if position < 2 {
				arguments[[]string{"pattern", "decision"}[position]] = argument
			}
		}
		decision, decisionIsText := textOf(arguments["decision"])
		if decision == "allow" {
			continue
		}
		rule := Rule{Decision: api.DecisionDeny, Text: strings.ReplaceAll(strings.Join(arguments["pattern"], ""), `",`, `", `), File: file}
		if decision == "prompt" {
			rule.Decision = api.DecisionAsk
		}
		pattern, patternIsText := patternOf(arguments["pattern"])
		if !decisionIsText || !patternIsText {
			rule.Lost = "It is computed, and Runboard reads only rules that are written out."
		}
		rule.matches = func(words []string) bool {
			return len(words) >= len(pattern) && slices.EqualFunc(pattern, words[:len(pattern)], slices.Contains[[]string])
		}
		set = append(set, rule)
	}
	return set
}

// itemsOf splits what stands between the opening bracket that tokens start with and its closing one.
func itemsOf(tokens []string) (items [][]string) {
	depth, start := 0, 1
	for at, token := range tokens {
		switch token {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth == 0 || depth == 1 && token == "," {
			if at > start {
				items = append(items, tokens[start:at])
			}
			start = at + 1
		}
		if depth == 0 {
			break
		}
	}
	return items
}

func textOf(tokens []string) (text string, isText bool) {
	if len(tokens) != 1 {
		return "", false
	}
	token := tokens[0]
	if len(token) > 1 && token[0] == '\'' {
		token = `"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(token[1:len(token)-1]) + `"`
	}
	text, err := strconv.Unquote(token)
	return text, err == nil
}

// patternOf gives, for each word of a pattern, the texts that it may be.
func patternOf(tokens []string) (pattern [][]string, isText bool) {
	if len(tokens) == 0 || tokens[0] != "[" || slices.Contains(tokens, "+") {
		return nil, false
	}
	for _, item := range itemsOf(tokens) {
		choices := [][]string{item}
		if item[0] == "[" {
			choices = itemsOf(item)
		}
		var texts []string
		for _, choice := range choices {
			text, isText := textOf(choice)
			if !isText {
				return nil, false
			}
			texts = append(texts, text)
		}
		pattern = append(pattern, texts)
	}
	return pattern, len(pattern) > 0
}
