package handoff

import (
	"runboard/backend/api"
)

// awaitSetup holds the agent back until the set-up of its worktree has passed.
func (c *conversation) awaitSetup() error {
	if c.setupRun == "" {
		return nil
	}
	run, _ := c.Gate.Run(c.setupRun)
	c.transcript.add(api.Message{Kind: api.MessageRun, Text: run.Command, RunID: c.setupRun})
	result := c.Gate.AwaitEnd(c.life, c.setupRun)
	if result.ExitCode == nil || *result.ExitCode != 0 {
		return api.Errorf(api.CodeRefused, "The set-up action did not pass, so the agent was not started. Read its log and mend the cause. Starting again runs the set-up again.")
	}
	return nil
}
