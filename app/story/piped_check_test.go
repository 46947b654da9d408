package story

import (
	"strings"
	"testing"

	"runboard/backend/api"
)

func startProvingThroughPipes(t *testing.T) boardApp {
	b := startBoard(t, gatedBoard)
	b.Write("check.sh", "#!/bin/sh\nseq 50000\necho summary >&2\n! grep -q bad src/main.go\n")
	b.AddAction(api.Action{Name: "test", Command: "./check.sh"})
	b.Allow("tail", "head", "grep")
	return b
}

func TestAPipedCheckCountsOnItsOwnExitCode(t *testing.T) {
	b := startProvingThroughPipes(t)
	for i, line := range []struct{ command, stdout, stderr string }{
		{"./check.sh 2>&1 | tail -2", "50000\nsummary\n", ""},
		{"./check.sh | head -1", "1\n", "summary\n"},
		{"./check.sh |& grep 4999 | tail -n 1", "49999\n", ""},
		{"./check.sh 2>&1 | grep nothing", "", ""},
		{"cd " + b.Project + " && ./check.sh 2>&1 | tail -1", "summary\n", ""},
	} {
		b.Write("src/main.go", strings.Repeat("good", i+1))
		got := b.agent.Run(line.command)
		b.same(got.Code(), 0, got.Stdout, line.stdout, got.Stderr, line.stderr, b.chip("test").State, api.CheckPassed)
		b.Write("src/main.go", strings.Repeat("bad", i+1))
		b.same(b.agent.Run(line.command).Code(), 1, b.chip("test").State, api.CheckFailed)
	}
}

func TestWhatACheckIsPipedIntoIsJudgedLikeAnyCommand(t *testing.T) {
	b := startProvingThroughPipes(t)
	saveRule(b.App, "wc", api.DecisionDeny)
	b.same(b.agent.Ask("./check.sh | wc -l").Status, api.StatusDenied)

	parked := b.agent.Ask("./check.sh | sort -rn | head -1")
	b.same(parked.Status, api.StatusPending, b.chip("test").State, api.CheckNever)
	b.Answer(parked.RequestID, api.AnswerOnce)
	b.same(b.agent.Read(parked.RunID).Stdout, "50000\n", b.chip("test").State, api.CheckPassed)
}

func TestALineThatOnlyResemblesACheckProvesNothing(t *testing.T) {
	b := startProvingThroughPipes(t)
	b.Allow("./check.sh", "echo")
	for _, line := range []string{"./check.sh --quick | tail -1", "echo x | ./check.sh", "! ./check.sh | tail -1", "true || ./check.sh | tail -1"} {
		b.same(b.agent.Run(line).Status, api.StatusFinished, b.chip("test").State, api.CheckNever)
	}
}
