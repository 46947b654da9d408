package board

import (
	"path/filepath"
	"slices"

	"runboard/backend/textfile"
)

// NotCode gives what a proof leaves out, so that moving a card makes no check stale.
// It is narrower than Owned: any folder can have the name of a Backlog.md folder or be
// chosen as one, so only the Markdown in it is named, in the form "backlog/tasks/*.md".
func NotCode(root string) []string {
	l, _ := findLayout(root)
	names := []string{agentDir}
	for _, b := range l.backlogs {
		folders := backlogFolders
		switch {
		case b.config == "":
		case b.config == rootBacklogAt || holdsBacklogSettings(root, b.config):
			names = append(names, b.config)
		default:
			folders = []string{"tasks"} // The board reads its cards from there.
		}
		for _, folder := range folders {
			if folder == ".locks" {
				names = append(names, b.dir+"/"+folder)
			} else {
				names = append(names, b.dir+"/"+folder+"/*.md")
			}
		}
	}
	return names
}

// holdsBacklogSettings tells Backlog.md's config.yml from another program's.
func holdsBacklogSettings(root, config string) bool {
	name := filepath.Join(root, filepath.FromSlash(config))
	if !textfile.Inside(root, name) {
		return false
	}
	file, err := textfile.Read(name, MaxSize)
	if err != nil {
		return false
	}
	settings := scanFields(file.Text, 0, len(file.Text), true)
	settings.decode()
	return slices.ContainsFunc(backlogOnlyKeys, func(key string) bool { return settings.value(key) != "" })
}

// backlogOnlyKeys are settings of Backlog.md that another program is unlikely to have.
var backlogOnlyKeys = []string{
	"statuses", "default_status", "task_prefix", "zero_padded_ids", "default_assignee", "definition_of_done",
	"check_active_branches", "active_branch_days", "remote_operations", "filesystem_only",
}
