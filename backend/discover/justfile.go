package discover

import (
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

var (
	justString  = lazyregexp.New("(?s)'''.*?'''|\"\"\".*?\"\"\"|```.*?```")
	justValue   = lazyregexp.New("'[^']*'|\"(\\\\.|[^\"\\\\])*\"|`[^`]*`")
	justGroup   = lazyregexp.New(`\([^()]*\)`)
	justEquals  = lazyregexp.New(`\s*=\s*`)
	justRecipe  = lazyregexp.New(`^@?([A-Za-z_][\w-]*)([^:#]*):([^=]|$)`)
	justDoc     = lazyregexp.New(`\bdoc[(:] *['"]([^'"]*)`)
	justSkipped = lazyregexp.New(`\b(private|confirm)\b`)
)

func (s *search) justfile() {
	file := s.first(".", "justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile")
	text, _ := s.read(file)
	description, skipped := "", false
	for line := range strings.SplitSeq(justString.ReplaceAllString(text, "''"), "\n") {
		bare := justGroup.ReplaceAllString(justValue.ReplaceAllString(line, "v"), "v")
		switch recipe := justRecipe.FindStringSubmatch(bare); {
		case strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#!"):
			description = line[1:]
			continue
		case strings.HasPrefix(line, "["):
			// A recipe that asks for confirmation would wait for a terminal.
			skipped = skipped || justSkipped.MatchString(justValue.ReplaceAllString(line, ""))
			if doc := justDoc.FindStringSubmatch(line); doc != nil {
				description = doc[1]
			}
			continue
		case recipe != nil && !skipped && recipe[1] != "default" && !needsArguments(recipe[2]):
			name := recipe[1]
			s.tasks = append(s.tasks, task{name: name, tool: "just", argv: []string{"just", name}, dir: ".", source: file, description: description, exact: true})
		}
		description, skipped = "", false
	}
}

// needsArguments reports a required parameter. It is not made an input, since just pastes values into shell code.
func needsArguments(parameters string) bool {
	return slices.ContainsFunc(strings.Fields(justEquals.ReplaceAllString(parameters, "=")), func(parameter string) bool {
		return parameter[0] != '*' && !strings.Contains(parameter, "=")
	})
}
