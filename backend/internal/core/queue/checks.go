package queue

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/judge"
)

const (
	// maxReturns is how often a failed check goes back to the agent before the card goes to the owner.
	maxReturns = 3
	// logTail is how many bytes of a failed check's output the agent is sent.
	logTail = 8 << 10
)

// check runs the required checks in the card's worktree, and moves the job on by their outcome.
func (q *queue) check(j job) error {
	actions, err := q.Landings.RequiredChecks(q.project)
	if err != nil {
		return err
	}
	tree, err := q.Worktrees.Index.Need(q.project, j.Card)
	if err != nil {
		return q.proceed(j.stuck(err.Error()))
	}
	for _, action := range actions {
		result, err := q.runCheck(j.Card, tree.Dir, action)
		switch {
		case err != nil:
			return q.proceed(j.stuck(fmt.Sprintf("The check “%s” could not be run. %v", action, err)))
		case result.Status == api.StatusFinished && result.ExitCode != nil && *result.ExitCode == 0:
		case result.Status == api.StatusFinished || result.Status == api.StatusTimedOut:
			return q.checkFailed(j, action, result)
		default:
			// It was stopped, refused or never started, which the agent could not mend.
			return q.proceed(j.stuck(strings.TrimSpace(fmt.Sprintf("The check “%s” did not run to its end. %s", action, result.Error))))
		}
	}
	if j.Order.Land {
		return q.proceed(j.at(stepLanding))
	}
	// A long queue would otherwise leave an idle agent in memory for each card in review.
	defer q.Agents.Rest(q.project, j.Card)
	return q.leaveForReview(j)
}

// runCheck waits for a run of an action, unless the action has passed on these very files already.
func (q *queue) runCheck(card, root, action string) (api.RunResult, error) {
	checker, err := q.Proof.Now(q.life, q.project)
	if err != nil {
		return api.RunResult{}, err
	}
	_, pass, err := checker.Check(action, card, root)
	if err != nil || pass != nil {
		return api.RunResult{Status: api.StatusFinished, ExitCode: new(0)}, err
	}
	result := q.Gate.Submit(q.life, judge.Call{
		Kind: api.CallAction, Project: q.project.Root, Root: root, Caller: actor.App, Card: card, Action: action,
		Reason: "The agent has ended its turn.",
	}, 0)
	if result.Status.Open() {
		result = q.Gate.AwaitEnd(q.life, result.RunID)
	}
	return result.RunResult, nil
}

// checkFailed sends a failure back to the agent, or to the owner once the agent has had its tries.
func (q *queue) checkFailed(j job, action string, result api.RunResult) error {
	if j.Returns >= maxReturns {
		defer q.Agents.Rest(q.project, j.Card)
		j = j.stuck(fmt.Sprintf("The check “%s” still fails, after %s had %d tries to mend it.", action, j.Order.Agent, maxReturns))
		j.RunID, j.Note = result.RunID, q.failureNote(action, result)
		return q.proceed(j)
	}
	j.Returns++
	j.Note = q.failureNote(action, result) + fmt.Sprintf("\n\nThis is try %d of %d.", j.Returns, maxReturns)
	return q.whileCurrent(j, func() error { return q.savePrompting(j) })
}

// failureNote indents the output, so that it cannot pass for the app's own words.
func (q *queue) failureNote(action string, result api.RunResult) string {
	outcome := "timed out"
	if result.Status == api.StatusFinished && result.ExitCode != nil {
		outcome = fmt.Sprint("exited with code ", *result.ExitCode)
	}
	page, _ := q.Gate.ReadLog(q.life, api.LogInput{RunID: result.RunID, Offset: -logTail}) // The failure is worth telling without its log.
	output := cmp.Or(strings.TrimSpace(ansi.Strip(page.Text)), "(no output)")
	return fmt.Sprintf("Runboard ran the check %q on your work, and it %s. Its output ended with:\n\n    %s\n\n"+
		"read_run with the run_id %s has all of it. Mend the cause, and do not weaken the check. It runs again when you end your turn.",
		action, outcome, strings.ReplaceAll(output, "\n", "\n    "), result.RunID)
}
