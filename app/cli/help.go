package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// groups order the help by what a person has come to do.
var groups = []struct{ title, commands string }{
	{"Set up", "open init sandbox connect disconnect doctor hook tools"},
	{"Answer agents", "pending approve deny trust check"},
	{"Cards and runs", "cards agent queue worktree run exec runs log stop undo land"},
	{"MCP servers", "servers secret mcp token"},
	{"The app", "serve status quit"},
}

func groupCommands(root *cobra.Command) {
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range root.Commands() {
			if slices.Contains(strings.Fields(group.commands), command.Name()) {
				command.GroupID = group.title
			}
		}
	}
}
