package board

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"runboard/backend/api"
	"runboard/backend/textfile"
)

const (
	agentDir      = ".agent"
	ticketsDir    = ".agent/board"
	historyDir    = ".agent/board/history"
	specsDir      = ".agent/specs"
	archiveDir    = ".agent/specs/archive"
	rootBacklogAt = "backlog.config.yml"
)

// layout is which formats a project has, and where.
type layout struct {
	specs    bool
	backlogs []backlog
	// completed is the answer of completedTasks. It is read only for a board whose cards have links.
	completed map[string]bool
}

// backlog is a Backlog.md folder with its settings.
type backlog struct {
	dir, config   string
	statuses      []string
	defaultStatus string
	prefix        string
	padding       int
	priorities    []string
	// A new task starts with these.
	defaultAssignee, definitionOfDone []string
	// These say where else to look for ids that are taken.
	withoutGit, checkBranches, checkRemote bool
	activeDays                             int
}

func findLayout(root string) (l layout, problems []api.Problem) {
	abs := func(name string) string { return filepath.Join(root, filepath.FromSlash(name)) }
	exists := func(name string) bool { _, err := os.Stat(abs(name)); return err == nil }
	l.specs = exists(specsDir)
	add := func(dir, config string) {
		found := backlog{dir: dir, config: config, checkBranches: true, checkRemote: true, activeDays: 30}
		if config != "" && textfile.Inside(root, abs(config)) {
			if file, err := textfile.Read(abs(config), MaxSize); err != nil {
				problems = append(problems, api.Problem{File: config, Message: err.Error()})
			} else if fault := found.configure(file.Text); fault != "" {
				problems = append(problems, api.Problem{File: config, Message: fault, Warning: true})
			}
		}
		if found.dir == "" {
			found.dir = "backlog"
			if !exists("backlog") && exists(".backlog") {
				found.dir = ".backlog"
			}
		}
		if len(found.statuses) == 0 {
			found.statuses = []string{"To Do", "In Progress", "Done"}
		}
		if len(found.priorities) == 0 {
			found.priorities = []string{"high", "medium", "low"}
		}
		if !slices.ContainsFunc(l.backlogs, func(b backlog) bool { return b.dir == found.dir }) {
			l.backlogs = append(l.backlogs, found)
		}
	}
	if exists(rootBacklogAt) {
		add("", rootBacklogAt)
	}
	for _, dir := range []string{"backlog", ".backlog"} {
		configs := []string{dir + "/config.yml", dir + "/config.yaml"}
		config := ""
		if i := slices.IndexFunc(configs, exists); i >= 0 {
			config = configs[i]
		}
		// Any program may have a folder of this name, with a config.yml in it.
		if config != "" && holdsBacklogSettings(root, config) || holdsMarkdown(abs(dir+"/tasks")) {
			add(dir, config)
		}
	}
	return l, problems
}

func (b *backlog) configure(text string) (fault string) {
	settings := scanFields(text, 0, len(text), true)
	fault = settings.decode()
	b.statuses, b.defaultStatus = settings.list("statuses"), settings.value("default_status")
	b.prefix = settings.value("task_prefix")
	b.padding, _ = strconv.Atoi(settings.value("zero_padded_ids"))
	b.priorities, b.definitionOfDone = settings.list("priorities"), settings.list("definition_of_done")
	b.defaultAssignee = splitList(settings.list("default_assignee")...)
	b.withoutGit = strings.EqualFold(settings.value("filesystem_only"), "true")
	b.checkBranches = !strings.EqualFold(settings.value("check_active_branches"), "false")
	b.checkRemote = !strings.EqualFold(settings.value("remote_operations"), "false")
	if days, err := strconv.Atoi(settings.value("active_branch_days")); err == nil {
		b.activeDays = days
	}
	if dir := path.Clean(settings.value("backlog_directory")); b.dir == "" && dir != "." && filepath.IsLocal(dir) {
		b.dir = dir
	}
	return fault
}

func (l layout) mainFormat(counts map[api.BoardFormat]int) api.BoardFormat {
	main := api.FormatIKanban
	if l.specs {
		main = api.FormatSpeccify
	} else if len(l.backlogs) > 0 {
		main = api.FormatBacklog
	}
	for _, format := range formats {
		if counts[format] > counts[main] {
			main = format
		}
	}
	return main
}

var formats = []api.BoardFormat{api.FormatIKanban, api.FormatSpeccify, api.FormatBacklog}

var backlogFolders = []string{"tasks", "drafts", "completed", "archive", "milestones", "decisions", "docs", ".locks"}

// Owned gives the paths that belong to a project's board and settings, not to its code.
// A Backlog.md folder is never named whole, since it may hold code beside the board's own folders.
func Owned(root string) []string {
	owned := NotCode(root)
	for i, name := range owned {
		owned[i] = strings.TrimSuffix(name, "/*.md")
	}
	return owned
}

// Watched gives the files and folders whose entries make up the board, present
// or not, and the one folder that must be watched with its subfolders.
func (b *Board) Watched() (flat []string, deep string) {
	flat = []string{ConfigFile, ticketsDir, rootBacklogAt}
	dirs := []string{"backlog", ".backlog"}
	for _, found := range b.layout.backlogs {
		if !slices.Contains(dirs, found.dir) {
			dirs = append(dirs, found.dir)
		}
	}
	for _, dir := range dirs {
		flat = append(flat, dir+"/tasks", dir+"/config.yml", dir+"/config.yaml")
	}
	return flat, specsDir
}

// place is where a card may be.
type place struct {
	path   string
	format api.BoardFormat
	linked bool
}

func isMarkdown(entry fs.DirEntry) bool {
	return !entry.IsDir() && entry.Name()[0] != '.' && strings.EqualFold(path.Ext(entry.Name()), ".md")
}

func holdsMarkdown(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, isMarkdown)
}

func (f *Folder) list(l layout) (places []place, problems []api.Problem) {
	entries := func(dir string) []fs.DirEntry {
		if !textfile.Inside(f.root, f.abs(dir)) {
			problems = append(problems, api.Problem{File: dir, Message: "This folder is a link that leads out of the project, so its cards are not read. Replace it with a real folder."})
			return nil
		}
		found, err := os.ReadDir(f.abs(dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			problems = append(problems, api.Problem{File: dir, Message: "Its cards cannot be listed: " + err.Error()})
		}
		return found
	}
	files := func(dir string, format api.BoardFormat) {
		for _, entry := range entries(dir) {
			// Backlog.md keeps a readme among its tasks, and does not count it as one.
			if isMarkdown(entry) && (format != api.FormatBacklog || !strings.EqualFold(entry.Name(), "readme.md")) {
				places = append(places, place{dir + "/" + entry.Name(), format, !entry.Type().IsRegular()})
			}
		}
	}
	files(ticketsDir, api.FormatIKanban)
	if l.specs {
		for _, dir := range []string{specsDir, archiveDir} {
			for _, entry := range entries(dir) {
				name := dir + "/" + entry.Name() + "/SPEC.md"
				if info, err := os.Lstat(f.abs(name)); err == nil {
					places = append(places, place{name, api.FormatSpeccify, !entry.IsDir() || !info.Mode().IsRegular()})
				}
			}
		}
	}
	for _, b := range l.backlogs {
		files(b.dir+"/tasks", api.FormatBacklog)
	}
	return places, problems
}
