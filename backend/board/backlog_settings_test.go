package board

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"runboard/backend/api"
)

var updatedLine = regexp.MustCompile(`updated_date: '(.*)'\r?\n`)

func TestTaskIsDatedByAnyChangeButItsOrdinal(t *testing.T) {
	const front = "---\r\nid: a\r\ntitle: A\r\ncreated_date: '2020-01-02'\r\n"
	for _, dated := range []string{"", "updated_date: '2020-01-03 04:05'\r\n"} {
		p := newProject(t, places[2].path, front+dated+"status: To Do\r\n---\r\n")
		equal(t, p.edit("a", Edit{Order: new(5.0)}, Event{Summary: "A note"}).text, front+dated+"status: To Do\r\nordinal: 5\r\n---\r\n")
		began := time.Now().Truncate(time.Minute)
		text := p.edit("a", Edit{Station: "Done"}).text
		line := updatedLine.FindStringSubmatch(text)
		equal(t, text, front+line[0]+"status: Done\r\nordinal: 5\r\n---\r\n")
		at, err := time.Parse(backlogTime, line[1])
		equal(t, []any{err, at.Before(began), at.After(time.Now())}, []any{nil, false, false})
	}
}

func TestNewTaskGetsTheSameDefaultsAsFromTheBacklogProgram(t *testing.T) {
	t.Parallel()
	p := newProject(t, "backlog/config.yml", "project_name: demo\nfilesystem_only: true\n"+
		"default_assignee: [\"@al\", \"@bo\"]\ndefinition_of_done:\n  - Tests pass\n  - 'Docs, too'\n")
	backlog := backlogIn(t, p)
	backlog("task", "create", "Theirs", "-d", "Text", "--priority", "High")
	theirs, ours := p.card("TASK-1"), p.create(Draft{Title: "Ours", Body: "Text", Priority: "High"})
	equal(t, []string{ours.Body(), ours.Assignee, ours.Priority}, []string{theirs.Body(), "@al, @bo", theirs.Priority})

	bare := p.create(Draft{Title: "Bare", Assignee: "@cy"})
	equal(t, bare.Assignee, "@cy")
	equal(t, p.edit(bare.ID, Edit{Body: new("Text\n\n" + bare.Body())}).Body(), theirs.Body())
	refused(t, p.Update(ours, Edit{Priority: new("soon")}), api.CodeInvalid)

	p.edit(ours.ID, Edit{Question: "Why?"})
	p.edit(ours.ID, Edit{Answer: &Answer{"Q1", "So."}})
	backlog("task", "edit", ours.ID, "--check-dod", "2", "--notes", "Theirs")
	equal(t, []any{*p.card(ours.ID).Checklist, p.card(ours.ID).Questions[0].Answer}, []any{api.Progress{Done: 1, Total: 2}, "So."})
}

func TestNewTaskPassesOverIDsOfOtherBranchesAndWorktrees(t *testing.T) {
	t.Parallel()
	repository, worktree, home := newProject(t), newProject(t), t.TempDir()
	p := project{t, Open(repository.abs("app"))}
	git := func(date time.Time, args ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		command.Dir = repository.root
		command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_COMMITTER_DATE=" + date.Format(time.RFC3339)}
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %q: %v\n%s", args, err, output)
		}
	}
	now := time.Now()
	addTask := func(to project, folder, number string) {
		to.write("app/backlog/"+folder+"/task-"+number+" - x.md", "---\nid: TASK-"+number+"\ntitle: X\nstatus: To Do\n---\n")
	}
	branch := func(name, folder, number string, date time.Time) {
		git(now, "checkout", "-q", "-b", name)
		addTask(repository, folder, number)
		git(now, "add", "-A")
		git(date, "commit", "-q", "-m", name)
		git(now, "checkout", "-q", "main")
	}
	next := func() string {
		card, err := p.Compose(p.Refresh(), Draft{Title: "Ours", Column: "To Do"}, func(string) bool { return false })
		p.must(err)
		return card.ID
	}
	p.write("backlog/config.yml", "project_name: demo\nremote_operations: false\n")
	addTask(repository, "tasks", "1")
	git(now, "init", "-q", "-b", "main")
	git(now, "add", "-A")
	git(now, "commit", "-q", "-m", "Start")
	branch("abandoned", "tasks", "90", now.AddDate(0, 0, -40))
	equal(t, next(), "TASK-2")
	branch("feature", "completed", "7", now)
	equal(t, next(), "TASK-8")
	git(now, "worktree", "add", "-q", "--detach", worktree.root)
	addTask(worktree, "tasks", "12")
	equal(t, next(), "TASK-13")
	branch("pushed", "tasks", "20", now)
	git(now, "update-ref", "refs/remotes/origin/pushed", "pushed")
	git(now, "branch", "-D", "pushed")
	equal(t, next(), "TASK-13")
	p.write("backlog/config.yml", "project_name: demo\n")
	equal(t, next(), "TASK-21")
	p.write("backlog/config.yml", "project_name: demo\ncheck_active_branches: false\n")
	equal(t, next(), "TASK-13")

	p.write("backlog/config.yml", "project_name: demo\nremote_operations: false\nactive_branch_days: 50\n")
	equal(t, next(), "TASK-91")
	equal(t, strings.Contains(backlogIn(t, p)("task", "create", "Theirs"), "TASK-91"), true)
}
