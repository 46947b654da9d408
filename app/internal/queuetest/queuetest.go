// Package queuetest queues eight awkward cards for scripted agents, kills the app while they are
// worked on, and audits what comes of it. A story test plays it with few kills, and the soak with many.
package queuetest

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

// The project defines a name with a file in defs, and uses one with a file in uses.
const check = `#!/bin/sh
for use in uses/*; do test -e "defs/$(cat "$use")" || { echo "undefined: $(cat "$use")"; exit 1; }; done
! grep '^[<=>]' list.txt && ! ls broken 2>/dev/null
`

// prelude starts each agent's script. A kill may cut a script short anywhere, so all of them can be run again.
const prelude = `set -e
told() { grep '"session/prompt"' "$journal" | grep -q "$1"; }
# Two cards clash only if both began before either landed.
meet() { touch "$meetings/$1"; until test -e "$meetings/$2"; do sleep 0.05; done; }
catch_up() {
  own=$(git rev-parse --git-dir)
  rm -f "$own"/*.lock "$(git rev-parse --git-common-dir)/$(git symbolic-ref HEAD).lock"
  git add -A; git commit -q --allow-empty -m Work; git merge -q --no-edit -X ours main
}
finish_list() { catch_up; printf 'left\nright\n' > list.txt; }
follow_rename() { catch_up; for use in uses/*; do if test "$(cat "$use")" = old || ! test -s "$use"; then echo new > "$use"; fi; done; }
`

type card struct{ id, dependsOn, work string }

// cards are queued in this order, which puts the chain the wrong way round.
var cards = []card{
	{"third", "second", `echo second > uses/third; test -e defs/second || touch broken`},
	{"second", "first", `touch defs/second; echo first > uses/second; test -e defs/first || touch broken`},
	{"left", "", `meet left right; if told list.txt; then finish_list; else echo left > list.txt; fi`},
	{"right", "", `meet right left; if told list.txt; then finish_list; else echo right > list.txt; fi`},
	{"hopeless", "", `touch broken`},
	{"first", "", `touch defs/first`},
	{"rename", "", `meet rename caller; touch defs/new; rm -f defs/old; echo new > uses/main; if told undefined:; then follow_rename; fi`},
	{"caller", "", `meet caller rename; if told undefined:; then follow_rename; else echo old > uses/caller; fi`},
}

// Round is one playing, in a project of its own.
type Round struct {
	*apptest.App
	agents map[string]*agenttest.Agent
	// lastCard is the one that the audit looked at last.
	lastCard api.CardDetail
}

// Begin starts the app and queues the cards, to land with no review. If confined is set, the checks run in the sandbox.
func Begin(t testing.TB, confined bool) *Round {
	r := &Round{App: apptest.New(t), agents: map[string]*agenttest.Agent{}}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the last card audited: %+v\nthe app's log:\n%s", r.lastCard, r.Read(filepath.Join(r.Data, "runboard.log")))
		}
	})
	for name, text := range map[string]string{
		"check": check, "defs/old": "", "uses/main": "old\n", "list.txt": "empty\n",
		".agent/actions.json": `[{"name": "test", "command": "./check"}]`,
		".agent/board.json":   `{"columns": ["Backlog", "Doing", "Review", {"name": "Done", "requires": ["test"]}]}`,
	} {
		r.Write(name, text)
	}
	for _, c := range cards {
		r.Write(".agent/board/"+c.id+".md", fmt.Sprintf("---\nid: %s\ntitle: Card %[1]s\nstation: Backlog\ndepends_on: %s\n---\n", c.id, c.dependsOn))
	}
	r.Git("add", "-A")
	r.Git("commit", "-qm", "Start")
	r.Start()
	r.Trust()
	if confined {
		r.Confine()
	}
	meetings := t.TempDir()
	for _, c := range cards {
		script := filepath.Join(r.Dir, c.id+".sh")
		agent := agenttest.New(t, agenttest.Script{Resumes: true, Otherwise: agenttest.Turn{{"shell": []string{"sh", script}}, {"say": "Done."}}})
		r.Write(script, fmt.Sprintf("meetings='%s' journal='%s.journal'\n%s%s\n", meetings, agent.Argv[2], prelude, c.work))
		r.agents[c.id] = agent
		r.MustCLI(append([]string{"queue", "add", c.id, "--land", "--"}, agent.Argv...)...)
	}
	return r
}

// progress words all that can be seen of the work, and says whether it has come to rest.
func (r *Round) progress() (seen string, over bool) {
	stages := apptest.Do(r.App, api.ListStages, r.Ref())
	landings := apptest.Do(r.App, api.ListLandings, r.Ref())
	over = true
	for _, c := range cards {
		stage, landing := stages[c.id], landings[c.id]
		seen += fmt.Sprintln(c.id, stage.Stage, stage.Returns, stage.Reason, landing.State, landing.Returns, landing.RunID)
		over = over && (stage.Stage == api.StageLanded && !stage.Queued || stage.Stage == api.StageStuck)
		if stage.Stage == api.StagePaused || stage.Stage == api.StageStuck && c.id != "hopeless" {
			r.T.Fatalf("%+v\n%+v", stage, landing.Failure)
		}
	}
	return seen, over
}

// awaitChange returns once the work has visibly moved on, or is over.
func (r *Round) awaitChange() (over bool) {
	before, over := r.progress()
	r.Eventually("the work moves on from\n"+before, func() bool {
		var now string
		now, over = r.progress()
		return over || now != before
	})
	return over
}

// Play kills the app up to kills times, and waits for the end. Before each kill it lets the work move on up to
// stride times, and then waits a random moment, so that the kills fall on all steps however fast the machine is.
// It gives how many fell before the work was over.
func (r *Round) Play(random *rand.Rand, kills, stride int) (made int) {
	for ; made < kills; made++ {
		for range random.IntN(stride + 1) {
			r.awaitChange()
		}
		if _, over := r.progress(); over {
			return made
		}
		time.Sleep(time.Duration(random.Int64N(int64(150 * time.Millisecond))))
		r.Kill()
		r.Start()
	}
	for over := false; !over; {
		over = r.awaitChange()
	}
	return made
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }
