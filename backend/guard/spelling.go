package guard

import (
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/spelling"
	"runboard/backend/jsonfile"
)

var guardKeys = []string{"name", "command", "timeout_seconds"}

// misspeltKeys warns of the keys in the file that are ignored, but were probably meant to be read.
func misspeltKeys(top jsonfile.Node) (problems []api.Problem) {
	warn := func(member jsonfile.Member, warning string) {
		if warning != "" {
			problems = append(problems, api.Problem{File: File, Line: member.Value.Line(), Warning: true, Message: warning})
		}
	}
	for _, member := range top.Members() {
		warn(member, spelling.Warning(member.Key, Event))
	}
	for _, item := range top.Get(Event).Items() {
		for _, member := range item.Members() {
			switch key := strings.ToLower(member.Key); {
			case slices.Contains(guardKeys, key): // A guard's keys are read in any case.
			case key == "timeout": // This is what the hooks of coding agents call it.
				warn(member, fmt.Sprintf(`The key %q is ignored. Did you mean "timeout_seconds"?`, member.Key))
			default:
				warn(member, spelling.Warning(member.Key, guardKeys...))
			}
		}
	}
	return problems
}
