package board

import (
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
)

func linkedTask(id, status, more string) string {
	return "---\nid: " + id + "\ntitle: Task " + id + "\nstatus: " + status + "\n" + more + "---\n"
}

func TestDependenciesAreReadAsPeopleWriteThem(t *testing.T) {
	for _, written := range []string{"a, b", "A,B,", "[a, b]", `["a", 'b']`, "\n  - a\n  - b", "a, b, a"} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			p := newProject(t, ".agent/board/a.md", ticket("a", "Done", ""), ".agent/board/b.md", ticket("b", "Doing", ""),
				".agent/board/c.md", strings.ReplaceAll(ticket("c", "Backlog", "depends_on: "+written+"\n"), "\n", lineEnd))
			equal(t, p.card("c").Dependencies, []api.Dependency{{Card: "a", Title: "Card a", State: "met"}, {Card: "b", Title: "Card b", State: "open"}})
		}
	}
}

func TestBacklogLinksKeepTheirOwnKeysAndSpelling(t *testing.T) {
	const name = "backlog/tasks/task-003 - c.md"
	p := newProject(t,
		"backlog/tasks/task-001 - a.md", linkedTask("TASK-001", "To Do", ""), "backlog/tasks/task-010 - d.md", linkedTask("TASK-010", "To Do", ""),
		"backlog/completed/task-002 - b.md", linkedTask("TASK-002", "Done", ""),
		name, linkedTask("TASK-003", "To Do", "dependencies:\n  - task-1\n  - '2'\n  - task-9\nparent_task_id: task-10\n"))
	card := p.card("task-003")
	equal(t, card.Parent, "TASK-010")
	equal(t, card.Dependencies, []api.Dependency{{Card: "TASK-001", Title: "Task TASK-001", State: "open"}, {Card: "2", State: "met"}, {Card: "task-9", State: "missing"}})

	p.edit("task-003", Edit{DependsOn: &[]string{"TASK-001", "task-9", "10"}, Parent: new("1")})
	if text := p.text(name); !strings.Contains(text, "dependencies:\n  - task-1\n  - task-9\n  - TASK-010\nparent_task_id: TASK-001\n") {
		t.Fatal(text)
	}
	p.edit("task-003", Edit{DependsOn: &[]string{}, Parent: new("")})
	if text := p.text(name); !strings.Contains(text, "dependencies: []\n") || strings.Contains(text, "parent") {
		t.Fatal(text)
	}
	made := p.create(Draft{Title: "Next", DependsOn: []string{"task-2"}, Parent: "task-3"})
	equal(t, made.Dependencies, []api.Dependency{{Card: "task-2", State: "met"}})
	equal(t, made.Parent, "TASK-003")
}

func TestCycleIsRefusedByName(t *testing.T) {
	p := newProject(t, ".agent/board/a.md", ticket("a", "Backlog", "depends_on: later\n"),
		".agent/board/b.md", ticket("b", "Backlog", "depends_on: a\nparent: a\n"), ".agent/specs/c/SPEC.md", "---\ndepends_on: b\n---\n# C\n")
	before := p.text(".agent/board/a.md")
	for want, edit := range map[string]Edit{
		"a → c → b → a":      {DependsOn: &[]string{"C"}},
		"cycle: a → a":       {DependsOn: &[]string{"a"}},
		"cycle: a → b → a":   {Parent: new("b")},
		`no card "nonesuch"`: {DependsOn: &[]string{"nonesuch"}},
	} {
		if err := p.Update(p.card("a"), edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	equal(t, p.text(".agent/board/a.md"), before)
	if _, err := p.tryCreate(Draft{Title: "Later", DependsOn: []string{"b"}}); err == nil || !strings.Contains(err.Error(), "later → b → a → later") {
		t.Fatalf("a new card closed a cycle: %v", err)
	}
}

func TestCycleFromAFileEditIsShownAndCanBeMended(t *testing.T) {
	p := newProject(t, ".agent/board/a.md", ticket("a", "Backlog", "depends_on: b\n"),
		".agent/board/b.md", ticket("b", "Backlog", "depends_on: a\n"), ".agent/board/c.md", ticket("c", "Backlog", "depends_on: a\n"))
	equal(t, p.card("b").Warnings, []string{"Its dependencies form a cycle: b → a → b. Remove one of them."})
	equal(t, p.card("c").Warnings, nil)
	p.edit("a", Edit{DependsOn: &[]string{}})
	equal(t, p.card("b").Warnings, nil)
	equal(t, p.text(".agent/board/a.md"), ticket("a", "Backlog", ""))
}

func TestAnotherProgramsBacklogFolderIsCode(t *testing.T) {
	p := newProject(t, "backlog/config.yml", "workers: 4\n", "backlog/queue.py", "")
	equal(t, p.create(Draft{Title: "First"}).Path, ".agent/board/first.md")
	equal(t, Owned(p.root), []string{".agent"})

	p.write("backlog/config.yml", "statuses: [To Do, Done]\n")
	owned := Owned(p.root)
	if slices.Contains(owned, "backlog") || !slices.Contains(owned, "backlog/tasks") || !slices.Contains(owned, "backlog/config.yml") {
		t.Fatal(owned)
	}
}
