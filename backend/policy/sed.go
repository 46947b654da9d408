package policy

import (
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

// linesPattern, as an exact rule, covers the use of sed to read numbered lines, which is how agents
// page through files. No prefix could: a later -e or -i makes sed start programs or write files.
// Typed as it stands, sed refuses it.
const linesPattern = "sed -n N,Mp"

var (
	linesWords  = literals(strings.Fields(linesPattern))
	linesScript = lazyregexp.New(`^((\d+|\$)(,(\+?\d+|\$))?p(; ?|$))+$`)
)

// printsLines reports whether args are `sed -n '1,80p'` or the like, with only named files after it.
func printsLines(args []word) bool {
	return len(args) >= len(linesWords) && args[0].text == "sed" && args[1].text == "-n" && linesScript.MatchString(args[2].text) &&
		!slices.ContainsFunc(args, isDynamic) &&
		!slices.ContainsFunc(args[len(linesWords):], func(w word) bool { return strings.HasPrefix(w.text, "-") })
}
