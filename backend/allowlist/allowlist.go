// Package allowlist reads and edits a project's file of command rules.
//
// It says what the file proposes, not what is in force. An entry that might be
// misread is reported and left out, so no typing mistake becomes an allow rule.
// Edits keep all else in the file, never replace a file that does not parse,
// and never follow a link out of the project.
package allowlist

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// File is the allowlist's path in a project.
const File = ".agent/exec-allowlist.json"

// Loaded is what the file holds.
type Loaded struct {
	// Rules are in file order, each once.
	Rules    []api.Rule
	Problems []api.Problem
	Exists   bool
	// Broken is set when the file cannot be read or does not parse; Problems says why.
	Broken bool
}

// Load reads the project's allowlist. Faults of the file are Problems, not errors.
func Load(root string) (Loaded, error) {
	doc, err := open(root)
	if err != nil {
		return Loaded{Exists: true, Broken: true, Problems: []api.Problem{jsonfile.ProblemOf(File, err)}}, nil
	}
	loaded := Loaded{Exists: doc.Exists}
	seen := map[api.Rule]bool{}
	for _, entry := range doc.Root().Items() {
		rule, problem := readRule(entry)
		if problem != nil {
			loaded.Problems = append(loaded.Problems, *problem)
			continue
		}
		loaded.Problems = append(loaded.Problems, ignoredKeys(entry)...)
		if !seen[rule] {
			seen[rule] = true
			loaded.Rules = append(loaded.Rules, rule)
			if strings.ContainsFunc(rule.Pattern, posesAsSpace) {
				message := fmt.Sprintf("The pattern %+q has a no-break or zero-width space, so it will not match as it looks. Retype it.", rule.Pattern)
				loaded.Problems = append(loaded.Problems, api.Problem{File: File, Line: entry.Line(), Message: message, Warning: true})
			}
		}
	}
	return loaded, nil
}

// posesAsSpace finds what comes along when a command is copied from a web page.
func posesAsSpace(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff'
}

func open(root string) (*jsonfile.Doc, error) {
	doc, err := jsonfile.Load(filepath.Join(root, File))
	if err != nil {
		return nil, err
	}
	if top := doc.Root(); top.Exists() && top.Kind() != jsonfile.Array {
		message := fmt.Sprintf(`The file holds %s, but must be a list such as [{"pattern": "npm test"}].`, top.Kind())
		return nil, &jsonfile.SyntaxError{Line: top.Line(), Message: message}
	}
	return doc, nil
}
