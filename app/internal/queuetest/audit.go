package queuetest

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// Audit checks a round that Play has brought to its end.
func (r *Round) Audit() {
	r.auditBranch()
	r.auditCards()
	r.auditInbox()
}

func (r *Round) auditBranch() {
	history := lines(r.Git("log", "--first-parent", "--reverse", "--format=%H", "main"))
	tips := lines(r.Git("reflog", "--format=%H", "main"))
	if len(tips) != len(cards) {
		r.T.Errorf("the branch was moved %d times, want once for each card but one:\n%s", len(tips)-1, r.Git("reflog", "main"))
	}
	clone := filepath.Join(r.Dir, "audit")
	r.Git("clone", "-q", "--shared", r.Project, clone)
	for _, tip := range tips {
		r.Git("-C", clone, "checkout", "-q", tip)
		command := exec.Command("./check")
		command.Dir = clone
		if outcome := r.Run(command); outcome.Code != 0 {
			r.T.Errorf("the branch pointed at %s, which fails the check: %+v", tip, outcome)
		}
	}
	landings := apptest.Do(r.App, api.ListLandings, r.Ref())
	place := func(id string) int { return slices.Index(history, landings[id].Commit) }
	for _, c := range cards {
		if c.id != "hopeless" && place(c.id) <= place(c.dependsOn) {
			r.T.Errorf("%s landed at %d, and its dependency %q at %d", c.id, place(c.id), c.dependsOn, place(c.dependsOn))
		}
	}
	for _, pair := range [][2]string{{"left", "right"}, {"rename", "caller"}} {
		if returns := landings[pair[0]].Returns + landings[pair[1]].Returns; returns != 1 {
			r.T.Errorf("the landings of %v went back %d times, want once", pair, returns)
		}
	}
	for name, want := range map[string]string{"list.txt": "left\nright\n", "uses/caller": "new\n", "uses/third": "second\n"} {
		if got := r.Read(name); got != want {
			r.T.Errorf("the checkout's %s holds %q, want %q", name, got, want)
		}
	}
	if changes := r.Git("status", "--porcelain", "--", ".", ":!.agent"); changes != "" {
		r.T.Errorf("the checkout differs from its branch:\n%s", changes)
	}
}

func (r *Round) auditCards() {
	for _, c := range cards {
		ref := api.CardRef{Project: r.Project, Card: c.id}
		want := map[bool]string{false: "Done", true: "Doing"}[c.id == "hopeless"]
		r.Eventually(c.id+" is in "+want, func() bool {
			r.lastCard = apptest.Do(r.App, api.GetCard, ref)
			return r.lastCard.Card.Column == want
		})
		// A start that a kill cut off before the agent had a session is made again, and costs nothing.
		began := slices.DeleteFunc(apptest.Do(r.App, api.ListConversations, ref), func(c api.Conversation) bool { return !c.Began })
		if len(began) != 1 {
			r.T.Errorf("%s was begun %d times", c.id, len(began))
		}
		if branches := strings.Fields(r.Git("for-each-ref", "--format=%(refname)", "refs/heads/runboard-"+c.id+"*")); len(branches) > 1 {
			r.T.Errorf("%s has the branches %v", c.id, branches)
		}
		if !strings.Contains(r.agents[c.id].Journal(), "# Card "+c.id) {
			r.T.Errorf("the agent on %s never got its card", c.id)
		}
	}
}

func (r *Round) auditInbox() {
	waiting := apptest.Do(r.App, api.ListWaitingWork, api.None{})
	if len(waiting) != 1 || waiting[0].Card != "hopeless" || waiting[0].Stage != api.StageStuck || waiting[0].Returns != 3 || waiting[0].RunID == "" {
		r.T.Errorf("the inbox holds %+v", waiting)
	}
	if stuck, asked := apptest.Do(r.App, api.ListStuckLandings, api.None{}), r.Pending(); len(stuck)+len(asked) > 0 {
		r.T.Errorf("the inbox also holds %+v and %+v", stuck, asked)
	}
	heard := r.agents["hopeless"].Journal()
	for try, want := range map[string]bool{"try 1 of": true, "try 2 of": true, "try 3 of": true, "try 4 of": false} {
		if strings.Contains(heard, try) != want {
			r.T.Errorf("whether the hopeless card's agent heard %q should be %t", try, want)
		}
	}
}
