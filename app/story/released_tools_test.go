package story

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// toolArgument is what a caller relies on in an MCP tool's argument. Descriptions are free to change.
type toolArgument struct {
	Type     any           `json:"type,omitempty"`
	Items    *toolArgument `json:"items,omitempty"`
	Enum     []string      `json:"enum,omitempty"`
	Required bool          `json:"isRequired,omitempty"`
}

// accepts reports whether every value that was valid for the released argument still is.
func (a *toolArgument) accepts(released *toolArgument) bool {
	if a == nil || released == nil {
		return a == nil
	}
	lostChoice := slices.ContainsFunc(released.Enum, func(choice string) bool { return !slices.Contains(a.Enum, choice) })
	keepsChoices := a.Enum == nil || released.Enum != nil && !lostChoice
	return reflect.DeepEqual(a.Type, released.Type) && keepsChoices && a.Items.accepts(released.Items)
}

// For build/task release:record, this test first records today's tools as this version's.
func TestReleasedToolsKeepTheirArguments(t *testing.T) {
	t.Parallel()
	listed, err := apptest.Started(t).Agent("claude").ListTools(t.Context(), mcp.ListToolsRequest{})
	apptest.Must(t, err)
	current := map[string]map[string]*toolArgument{}
	for _, tool := range listed.Tools {
		arguments := map[string]*toolArgument{}
		schema, err := json.Marshal(tool.InputSchema.Properties)
		apptest.Must(t, err)
		apptest.Must(t, json.Unmarshal(schema, &arguments))
		for _, name := range tool.InputSchema.Required {
			arguments[name].Required = true
		}
		current[tool.Name] = arguments
	}
	if os.Getenv("RUNBOARD_RELEASE") != "" {
		text, err := json.MarshalIndent(current, "", "  ")
		apptest.Must(t, err)
		apptest.Must(t, os.WriteFile(filepath.Join("testdata/released", api.Version, "tools.json"), append(text, '\n'), 0o644))
	}

	releases, err := os.ReadDir("testdata/released")
	apptest.Must(t, err)
	for _, release := range releases {
		text, err := os.ReadFile(filepath.Join("testdata/released", release.Name(), "tools.json"))
		apptest.Must(t, err)
		var released map[string]map[string]*toolArgument
		apptest.Must(t, json.Unmarshal(text, &released))
		for tool, before := range released {
			now, exists := current[tool]
			if !exists {
				t.Errorf("%s had the tool %s", release.Name(), tool)
			}
			for name, argument := range before {
				if now[name] == nil || !now[name].accepts(argument) {
					t.Errorf("%s's argument %s was %+v in %s, and is %+v", tool, name, argument, release.Name(), now[name])
				}
			}
			for name, argument := range now {
				if argument.Required && (before[name] == nil || !before[name].Required) {
					t.Errorf("%s requires %s, which it did not in %s", tool, name, release.Name())
				}
			}
		}
	}
}
