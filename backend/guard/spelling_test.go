package guard

import (
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
)

func TestAMisspeltKeyIsNamed(t *testing.T) {
	root, _ := project(t, `{"tool.before": [
{"name": "a", "command": "x", "timeoutSeconds": 60, "note": "mine"},
{"Name": "b", "command": "x", "timeout": 60}],
"tool_before": ["./lost.sh"]}`)
	guards, problems, broken := Load(root)
	want := []api.Problem{
		{File: File, Line: 4, Warning: true, Message: `The key "tool_before" is ignored. Did you mean "tool.before"?`},
		{File: File, Line: 2, Warning: true, Message: `The key "timeoutSeconds" is ignored. Did you mean "timeout_seconds"?`},
		{File: File, Line: 3, Warning: true, Message: `The key "timeout" is ignored. Did you mean "timeout_seconds"?`},
	}
	if broken || len(guards) != 2 || guards[1].Name != "b" || !slices.Equal(problems, want) {
		t.Errorf("%v, %v", guards, problems)
	}

	root, _ = project(t, `{"tool.befor": ["./a.sh"]}`)
	if _, problems, _ := Load(root); len(problems) != 1 || !strings.Contains(problems[0].Message, `Did you mean "tool.before"?`) {
		t.Errorf("%v", problems)
	}
}
