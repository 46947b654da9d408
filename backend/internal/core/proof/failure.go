package proof

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"runboard/backend/api"
)

// failureTail is how many bytes of a failure's output a briefing holds.
const failureTail = 3000

// Failure is a failed run with the end of its output.
type Failure struct {
	Run    api.Run
	Output string
}

func runFailed(run api.Run) bool {
	return run.Status == api.StatusTimedOut || run.Status == api.StatusFinished && !run.Passed()
}

// LastFailure gives the newest failure that still concerns a card, or nil. That is a check of
// the card that fails in its tree now, or one of its own runs that has not been mended since.
func (c *Checker) LastFailure(card, root string, checks []string, own []api.Run) (*Failure, error) {
	var standing []api.Run
	for _, name := range checks {
		found, err := c.settled(name, card, root)
		if err != nil {
			return nil, err
		}
		if found.State == api.CheckFailed {
			standing = append(standing, found.run)
		}
	}
	for _, run := range own {
		if !runFailed(run) {
			continue
		}
		over, err := c.isOver(run, card, root, own)
		if err != nil {
			return nil, err
		}
		if !over {
			standing = append(standing, run)
		}
	}
	if len(standing) == 0 {
		return nil, nil
	}
	run := slices.MaxFunc(standing, func(x, y api.Run) int { return x.CreatedAt.Compare(y.CreatedAt) })
	// The output may have been pruned; the record is still worth having.
	page, _ := c.Logs.Page(run.RunID, -failureTail)
	return &Failure{run, ansi.Strip(page.Text)}, nil
}

// isOver reports whether a failure is no longer news: the card has run the same line
// well since, or the action's check passes now, or has gone stale after a later pass.
func (c *Checker) isOver(failure api.Run, card, root string, own []api.Run) (bool, error) {
	passedSince := func(run api.Run) bool { return run.Passed() && !run.CreatedAt.Before(failure.CreatedAt) }
	if slices.ContainsFunc(own, func(run api.Run) bool { return run.Command == failure.Command && passedSince(run) }) {
		return true, nil
	}
	if failure.Action == "" {
		return false, nil
	}
	found, err := c.settled(failure.Action, card, root)
	return found.State == api.CheckPassed || passedSince(found.run), err
}
