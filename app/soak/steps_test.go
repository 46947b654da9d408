package soak

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

type step struct {
	weight int
	do     func(*worker)
}

var steps = []step{
	{30, (*worker).covered},
	{12, (*worker).compound},
	{8, func(w *worker) { w.park(api.AnswerOnce) }},
	{2, func(w *worker) { w.park(api.AnswerAlways) }},
	{4, func(w *worker) { w.park(api.AnswerDeny) }},
	{8, (*worker).action},
	{4, (*worker).service},
	{5, (*worker).stop},
	{5, (*worker).cancel},
	{2, (*worker).flood},
	{8, (*worker).cards},
	{2, (*worker).editRule},
	{2, (*worker).editAction},
}

func (w *worker) pick() step {
	total := 0
	for _, step := range steps {
		total += step.weight
	}
	left := w.random.IntN(total)
	for i := 0; ; i++ {
		if left -= steps[i].weight; left < 0 {
			return steps[i]
		}
	}
}

// expectOutput lets a kill interrupt the run, and retention take its output.
func (w *worker) expectOutput(result api.RunResult, ending string) {
	w.T.Helper()
	result = w.toEnd(result)
	printed := strings.HasSuffix(result.Stdout, ending+"\n") || strings.HasPrefix(result.Stdout, "[This output was removed")
	passed := result.ExitCode != nil && *result.ExitCode == 0 && printed
	w.expect(passed || w.interrupted(result), "want "+ending, result)
}

func (w *worker) interrupted(result api.RunResult) bool {
	return result.Status == api.StatusInterrupted && w.life.Load() > 0
}

func (w *worker) command(line string) api.RunResult {
	return w.run("run_command", apptest.Args{"command": line, "wait_seconds": []int{0, 30, 30}[w.random.IntN(3)]})
}

func (w *worker) covered() {
	token := w.token()
	w.expectOutput(w.command("echo "+token), token)
}

func (w *worker) compound() {
	token := w.token()
	w.expectOutput(w.command("echo start >&2 && echo "+token+" | tr a-z A-Z"), strings.ToUpper(token))
}

func (w *worker) flood() { w.expectOutput(w.command("seq 400000"), "\n400000") }

func (w *worker) action() {
	w.expectOutput(w.run("run_action", apptest.Args{"name": "test", "card": w.card}), "passed")
}

// park has a call answered while nobody, or one caller, waits; then two callers race for the answer.
func (w *worker) park(answer api.Answer) {
	token := w.token()
	line := "./mark.sh " + token
	call := func() api.RunResult {
		args := apptest.Args{"command": line, "wait_seconds": 0}
		if w.confined {
			args["needs"] = []string{"outside"}
		}
		return w.run("run_command", args)
	}
	asked := call()
	w.expect(asked.Status == api.StatusPending, "want it parked", asked)
	w.promise(func(p promises) { p.marks[token] = asked.RunID })

	var callers sync.WaitGroup
	defer callers.Wait()
	read := func() { w.run("read_run", apptest.Args{"run_id": asked.RunID}) }
	if w.random.IntN(2) == 0 {
		callers.Go(read)
	}
	given := api.AnswerInput{ID: asked.RequestID, Answer: answer, Note: token}
	if answer == api.AnswerAlways && !w.confined {
		// The offered rule would cover every later token. For the way out, "Always" keeps the one line by itself.
		given.Rules = []api.Rule{{Pattern: line, Decision: api.DecisionAllow}}
	}
	_, repeated, err := asOwner(w, api.AnswerRequest, given)
	w.expect(err == nil || repeated && api.IsCode(err, api.CodeConflict), "the answer was refused", err)
	w.promise(func(p promises) {
		p.rulings[asked.RunID] = map[api.Answer]api.Ruling{api.AnswerOnce: api.RulingOnce, api.AnswerAlways: api.RulingAlways, api.AnswerDeny: api.RulingDenied}[answer]
		if answer == api.AnswerAlways {
			p.rules[line] = !w.confined
			delete(p.marks, token)
		}
	})

	callers.Go(read)
	again := call()
	switch {
	case answer == api.AnswerAlways:
		w.expectOutput(again, token)
	case again.RunID != asked.RunID:
		w.expect(again.Status == api.StatusPending, "an answer served twice", again)
		w.run("stop_run", apptest.Args{"run_id": again.RunID})
	}
	if result := w.run("read_run", apptest.Args{"run_id": asked.RunID}); answer == api.AnswerDeny {
		w.expect(result.Status == api.StatusDenied && strings.Contains(result.Error, token), "want the denial", result)
	} else {
		w.expectOutput(result, token)
	}
}

func (w *worker) service() {
	result := w.run("run_action", apptest.Args{"name": "dev"})
	w.expect(result.Status == api.StatusRunning || result.Status == api.StatusStopped, "want the service", result)
	if w.random.IntN(4) == 0 {
		w.expectStop(result)
	}
}

func (w *worker) expectStop(open api.RunResult) {
	result := w.toEnd(w.run("stop_run", apptest.Args{"run_id": open.RunID}))
	w.expect(result.Status == api.StatusStopped || w.interrupted(result), "want it stopped", result)
}

func (w *worker) moment() time.Duration {
	return time.Duration(w.random.Int64N(int64(100 * time.Millisecond)))
}

func (w *worker) stop() {
	w.expectStop(w.run("run_command", apptest.Args{"command": "./tree.sh", "wait_seconds": w.moment().Seconds()}))
}

// cancel leaves a run that would never end by itself; settle finds it if the app lets it go on.
func (w *worker) cancel() {
	w.attempt(func() error {
		ctx, cancel := context.WithTimeout(w.T.Context(), w.moment())
		defer cancel()
		var result api.RunResult
		if err := w.callTool(ctx, "run_command", apptest.Args{"command": "./tree.sh"}, &result); ctx.Err() == nil {
			return fmt.Errorf("it answered %+v: %w", result, err)
		}
		return nil
	})
}

// Bodies end with this, so that a card cut short shows.
const bodyEnd = "The end."

func (w *worker) cards() {
	var card struct{ ID, Body, Error string }
	call := func(tool string, args apptest.Args) {
		w.insist(func() error { return w.callTool(w.T.Context(), tool, args, &card) })
		w.expect(card.Error == "", tool, card.Error)
	}
	body := strings.Repeat(w.token()+" is a line.\n", 1+w.random.IntN(400)) + bodyEnd
	if w.card == "" {
		call("create_card", apptest.Args{"title": w.name, "body": body})
		w.card = card.ID
	} else {
		column := []string{"Backlog", "Doing", "Done"}[w.random.IntN(3)]
		call("update_card", apptest.Args{"id": w.card, "body": body, "column": column, "note": "Moved.", "claim": w.name})
	}
	w.promise(func(p promises) { p.cards[w.card] = body })
	call("get_card", apptest.Args{"id": w.card})
	w.expect(strings.TrimSpace(card.Body) == body, "want the body that was saved", card)
	call("list_cards", apptest.Args{})
}

func (w *worker) editRule() {
	rule := api.Rule{Pattern: "tool " + w.token(), Decision: []api.Decision{api.DecisionAllow, api.DecisionDeny}[w.random.IntN(2)]}
	_, _, err := asOwner(w, api.SaveRule, api.SaveRuleInput{Project: w.Project, Rule: rule, Private: w.random.IntN(4) == 0})
	w.expect(err == nil, "save a rule", err)
	keep := w.random.IntN(2) == 0
	if !keep {
		list, _, _ := asOwner(w, api.ListRules, w.Ref())
		for _, entry := range list.Rules {
			if entry.Rule == rule {
				_, repeated, err := asOwner(w, api.DeleteRule, api.RuleRef{Project: w.Project, ID: entry.ID})
				w.expect(err == nil || repeated && api.IsCode(err, api.CodeConflict), "delete a rule", err)
			}
		}
	}
	w.promise(func(p promises) { p.rules[rule.Pattern] = keep })
}

func (w *worker) editAction() {
	token := w.token()
	_, _, err := asOwner(w, api.SaveAction, api.SaveActionInput{Project: w.Project, Replace: w.name, Action: api.Action{Name: w.name, Command: "echo " + token}})
	w.expect(err == nil, "save an action", err)
	w.expectOutput(w.run("run_action", apptest.Args{"name": w.name}), token)
}
