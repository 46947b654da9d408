package board

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
)

// backlogIn runs the real Backlog.md program in a project.
func backlogIn(t *testing.T, p project) func(args ...string) string {
	program, err := filepath.Abs("testdata/backlog/node_modules/.bin/backlog")
	p.must(err)
	if _, err := os.Stat(program); err != nil && os.Getenv("CI") == "" {
		t.Skip("Backlog.md is not installed. Run `npm ci` in backend/board/testdata/backlog.")
	}
	home := t.TempDir()
	return func(args ...string) string {
		t.Helper()
		command := exec.Command(program, args...)
		command.Dir, command.Env = p.root, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("backlog %q: %v\n%s", args, err, out)
		}
		return string(out)
	}
}

type task struct {
	ID, Title, Status, Description string
	Assignees, Labels              []string
	Ordinal                        float64
}

func viewTask(p project, backlog func(...string) string, id string) task {
	var view struct{ Task task }
	p.must(json.Unmarshal([]byte(backlog("task", "view", id, "--json")), &view))
	return view.Task
}

func TestBacklogProgramAndWeReadEachOther(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	backlog := backlogIn(t, p)
	backlog("init", "demo", "--defaults", "--no-git", "--integration-mode", "none")
	long := strings.Repeat("A title so long that it folds: ", 4) + "it's #1"
	backlog("task", "create", long, "-d", "Theirs", "-a", "@al", "-l", "ui,action:test", "--ac", "One", "--priority", "high")
	theirs := p.card("TASK-1")
	equal(t, []any{theirs.Title, theirs.Column, theirs.Assignee, theirs.Labels, theirs.Actions, theirs.Priority, *theirs.Checklist, theirs.Warnings},
		[]any{long, "To Do", "@al", []string{"ui"}, []string{"test"}, "high", api.Progress{Total: 1}, []string(nil)})

	p.edit("TASK-1", Edit{Title: new("2026-01-02"), Station: "In Progress", Order: new(1.5), Assignee: new("@bo"), Question: "Why?"})
	equal(t, viewTask(p, backlog, "1"), task{"TASK-1", "2026-01-02", "In Progress", "Theirs", []string{"@bo"}, []string{"ui", "action:test"}, 1.5})

	const title = `@all: "fix" it's [x] #2 \ 日本`
	ours := p.create(Draft{Title: title, Body: "Ours\n\n- [ ] step", Labels: []string{"no"}, Actions: []string{"lint"}})
	equal(t, viewTask(p, backlog, ours.ID), task{"TASK-2", title, "To Do", "Ours\n\n- [ ] step", []string{}, []string{"no", "action:lint"}, 1000})

	backlog("task", "edit", "1", "2", "-s", "Done")
	equal(t, []any{p.card("TASK-1").Column, p.card("TASK-1").Questions[0].Text, p.card("TASK-2").Title, p.card("TASK-2").Actions},
		[]any{"Done", "Why?", title, []string{"lint"}})

	columns := []api.Column{{Name: "Später"}, {Name: "Review"}, {Name: "Done"}}
	p.must(p.SaveConfig(p.Refresh(), Config{Columns: columns}, map[string]string{"todo": "Später"}))
	backlog("task", "create", "Third")
	equal(t, []any{p.card("TASK-3").Column, p.columns(), backlog("config", "get", "statuses")},
		[]any{"Später", []string{"Später", "Review", "Done"}, "Später, Review, Done\n"})
}

func TestBacklogProgramWithItsOwnFolderAndIDs(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	backlog := backlogIn(t, p)
	backlog("init", "demo", "--defaults", "--no-git", "--integration-mode", "none",
		"--config-location", "root", "--backlog-dir", "pm/work", "--task-prefix", "abc", "--zero-padded-ids", "3")
	p.write("pm/work/completed/abc-007 - Old.md", "---\nid: ABC-007\ntitle: Old\nstatus: Done\n---\n")
	equal(t, p.create(Draft{Title: "Ours"}).Path, "pm/work/tasks/abc-008 - ours.md")
	equal(t, viewTask(p, backlog, "ABC-008").Title, "Ours")
	for name, owned := range map[string]bool{"pm/work/tasks": true, "backlog.config.yml": true, "pm/work": false} {
		equal(t, slices.Contains(Owned(p.root), name), owned)
	}
}
