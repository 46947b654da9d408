package story

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

// queueApp has the cards A to D, of which B depends on A, and a check that wants a greeting.
func queueApp(t *testing.T, columns string) *apptest.App {
	t.Helper()
	t.Parallel()
	a := apptest.New(t)
	for id, dependsOn := range map[string]string{"A": "", "B": "A", "C": "", "D": ""} {
		a.Write(".agent/board/"+id+".md", fmt.Sprintf("---\nid: %s\ntitle: Card %[1]s\nstation: Backlog\ndepends_on: %s\n---\n", id, dependsOn))
	}
	if columns != "" {
		a.Write(".agent/board.json", `{"columns": `+columns+`}`)
	}
	a.Write(".agent/actions.json", `[{"name": "test", "command": "grep hello greeting.txt || { echo no greeting here; exit 1; }"}]`)
	a.Write("greeting.txt", "nothing\n")
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	a.Start()
	a.Trust()
	return a
}

const withReview = `["Backlog", "Doing", "Review", "Done"]`

var greet = agenttest.Turn{{"write": []string{"greeting.txt", "hello\n"}}}

func queueFor(a *apptest.App, script agenttest.Script, cardsAndFlags ...string) *agenttest.Agent {
	a.T.Helper()
	scripted := agenttest.New(a.T, script)
	a.MustCLI(slices.Concat([]string{"queue", "add"}, cardsAndFlags, []string{"--"}, scripted.Argv)...)
	return scripted
}

func stageOfCard(a *apptest.App, card string) api.CardStage {
	return apptest.Do(a, api.ListStages, a.Ref())[card]
}

func awaitStage(a *apptest.App, card string, want api.Stage, column string) (stage api.CardStage) {
	a.T.Helper()
	a.Eventually(fmt.Sprintf("%s is %q in %s", card, want, column), func() bool {
		stage = stageOfCard(a, card)
		return stage.Stage == want && apptest.Do(a, api.GetCard, cardRef(a, card)).Card.Column == column
	})
	return stage
}

func waitingCards(a *apptest.App) (cards []string) {
	for _, work := range apptest.Do(a, api.ListWaitingWork, api.None{}) {
		cards = append(cards, work.Card)
	}
	return cards
}

func TestAQueuedCardIsCheckedSentBackAndLeftForReview(t *testing.T) {
	a := queueApp(t, withReview)
	goOn := filepath.Join(a.Dir, "go-on")
	scripted := queueFor(a, agenttest.Script{Resumes: true, Turns: []agenttest.Turn{{{"until": goOn}}, greet}}, "b", "A")
	awaitStage(a, "A", api.StageWorking, "Doing")
	var listed []struct {
		Card, Stage string
		WaitsFor    []string `json:"waits_for"`
	}
	apptest.Must(t, json.Unmarshal([]byte(a.MustCLI("queue", "list", "--json")), &listed))
	if got := fmt.Sprint(listed); got != "[{B blocked [A]} {A working []}]" {
		t.Errorf("listed %s", got)
	}
	a.Write(goOn, "")

	if stage := awaitStage(a, "A", api.StageInReview, "Review"); stage.Returns != 1 {
		t.Errorf("%+v", stage)
	}
	if prompts := promptsOf(scripted); len(prompts) != 2 || !strings.Contains(prompts[1], "no greeting here") {
		t.Errorf("prompts %q", prompts)
	}
	if waiting := waitingCards(a); !slices.Equal(waiting, []string{"A"}) || a.Read("greeting.txt") != "nothing\n" {
		t.Errorf("%v wait, and the checkout holds %q", waiting, a.Read("greeting.txt"))
	}
	a.Eventually("the idle agent has ended", func() bool { return !anyAgentAlive(scripted) })
	a.Stop()
	var cards []struct{ ID, Stage string }
	apptest.Must(t, json.Unmarshal([]byte(a.MustCLI("cards", "--json")), &cards))
	if got := fmt.Sprint(cards); got != "[{B blocked} {C } {D } {A in_review}]" {
		t.Errorf("with the app closed, the cards are %s", got)
	}
}

func TestLandingAReviewedCardStartsItsDependents(t *testing.T) {
	a := queueApp(t, withReview)
	queueFor(a, agenttest.Script{Turns: []agenttest.Turn{greet}}, "A")
	a.MustCLI("worktree", "create", "B")
	second := queueFor(a, oneTurn(toolStep("exec", "get_card", apptest.Args{"id": "B"})), "B")
	awaitStage(a, "A", api.StageInReview, "Review")
	apptest.Do(a, api.LandCard, api.LandInput{Project: a.Project, Card: "A"})
	awaitStage(a, "A", api.StageLanded, "Done")
	// B writes nothing, so its check passes only if its worktree was given A's work.
	if stage := awaitStage(a, "B", api.StageInReview, "Review"); stage.Returns != 0 || !strings.Contains(agenttest.Noted[string](second, "tool")[0], `"stage":"working"`) {
		t.Errorf("%+v, after %q", stage, agenttest.Noted[string](second, "tool"))
	}
}

func TestTheQueueFillsItsSlotsAndNoMore(t *testing.T) {
	a := queueApp(t, "")
	goOn := filepath.Join(a.Dir, "go-on")
	scripted := queueFor(a, agenttest.Script{Otherwise: append(agenttest.Turn{{"until": goOn}}, greet...)}, "A", "C", "D", "--slots", "1")
	awaitStage(a, "A", api.StageWorking, "Doing")
	a.Restart()
	awaitStage(a, "A", api.StageWorking, "Doing")
	if c, d := stageOfCard(a, "C"), stageOfCard(a, "D"); c.Place != 1 || d.Place != 2 {
		t.Errorf("%+v\n%+v", c, d)
	}
	a.MustCLI("queue", "remove", "c")
	a.Write(goOn, "")
	// This board has no file, and so keeps its three columns.
	awaitStage(a, "A", api.StageInReview, "Doing")
	awaitStage(a, "D", api.StageInReview, "Doing")
	if strings.Contains(scripted.Journal(), "# Card C") || stageOfCard(a, "C").Stage != "" || a.Exists(".agent/board.json") {
		t.Errorf("C was started, or the board's file was written: %q", promptsOf(scripted))
	}
	apptest.Do(a, api.MoveCard, api.MoveCardInput{Project: a.Project, Card: "D", Column: "Backlog"})
	awaitStage(a, "D", "", "Backlog")
}

func TestTheQueuePausesWhenItsAgentCannotWork(t *testing.T) {
	for name, refusal := range map[string]apptest.Args{
		"signed out":  {"code": -32000, "message": "Who are you?"},
		"Claude Code": {"code": -32603, "message": "No.", "data": apptest.Args{"errorKind": "rate_limit"}},
		"Codex":       {"code": -32603, "message": "No.", "data": apptest.Args{"codexErrorInfo": "usageLimitExceeded"}},
		"Gemini CLI":  {"code": 429, "message": "No."},
	} {
		t.Run(name, func(t *testing.T) {
			a := queueApp(t, withReview)
			scripted := queueFor(a, agenttest.Script{Resumes: true, Turns: []agenttest.Turn{{{"fail": refusal}}}, Otherwise: greet}, "A", "C", "--slots", "1")
			awaitStage(a, "A", api.StagePaused, "Doing")
			a.Restart()
			if queue := apptest.Do(a, api.GetQueue, a.Ref()); queue.Paused == "" || !slices.Equal(waitingCards(a), []string{"A"}) {
				t.Errorf("%+v", queue)
			}
			a.MustCLI("queue", "resume")
			awaitStage(a, "C", api.StageInReview, "Review")
			if prompts := promptsOf(scripted); len(prompts) != 3 || !strings.Contains(prompts[1], "Carry on") || !strings.Contains(prompts[1], "# Card A") {
				t.Errorf("prompts %q", prompts)
			}
		})
	}
}

func TestWordsAboutLimitsPauseNothingButRepeatedFailuresDo(t *testing.T) {
	a := queueApp(t, withReview)
	fail := agenttest.Turn{{"fail": apptest.Args{"code": -32603, "message": "429: usage limit, rate_limit, not signed in"}}}
	queueFor(a, agenttest.Script{Turns: []agenttest.Turn{fail, fail}, Otherwise: greet}, "A", "C", "D", "--slots", "1")
	awaitStage(a, "C", api.StagePaused, "Doing")
	if first, last := stageOfCard(a, "A"), stageOfCard(a, "D"); first.Stage != api.StageStuck || last.Stage != api.StageQueued {
		t.Errorf("%+v\n%+v", first, last)
	}
	a.MustCLI("queue", "resume", "A", "C")
	for _, card := range []string{"A", "C", "D"} {
		awaitStage(a, card, api.StageInReview, "Review")
	}
}

func TestAQuestionFreesItsSlotAndIsNotTakenForFinishedWork(t *testing.T) {
	a := queueApp(t, withReview)
	ask := agenttest.Turn{toolStep("exec", "update_card", apptest.Args{"id": "A", "question": "Which language?"})}
	queueFor(a, agenttest.Script{Turns: []agenttest.Turn{ask}, Otherwise: greet}, "A", "C", "--slots", "1")
	awaitStage(a, "C", api.StageInReview, "Review")
	awaitStage(a, "A", api.StageWorking, "Doing")
	apptest.Do(a, api.AnswerQuestion, api.AnswerQuestionInput{Project: a.Project, Card: "A", Question: "Q1", Answer: "English"})
	if stage := awaitStage(a, "A", api.StageInReview, "Review"); stage.Returns != 0 {
		t.Errorf("%+v", stage)
	}
}

func TestOnlyTheOwnerQueuesAndBadInputQueuesNothing(t *testing.T) {
	a := queueApp(t, withReview)
	apptest.Do(a, api.MoveCard, api.MoveCardInput{Project: a.Project, Card: "D", Column: "Done"})
	for want, args := range map[string][]string{
		"no card":      {"A", "Z", "--", "node"},
		"is done":      {"A", "D", "--", "node"},
		"on your PATH": {"A", "--", "no-such-agent"},
		"no action":    {"A", "--setup", "absent", "--", "node"},
		"from 1 to":    {"A", "--slots", "0", "--", "node"},
		"either":       {"A"},
	} {
		if outcome := a.CLI(append([]string{"queue", "add"}, args...)...); outcome.Code == 0 || !strings.Contains(outcome.Stderr, want) {
			t.Errorf("%q: %+v", args, outcome)
		}
	}
	scripted := handOver(a, "C", oneTurn(agenttest.Step{"shell": []string{"runboard", "queue", "add", "A", "--", "node"}}))
	conversationIn(a, "C", api.AgentFinished)
	if tried := agenttest.Noted[struct{ Code int }](scripted, "shell"); tried[0].Code != 1 {
		t.Errorf("the agent's try ended with %+v", tried)
	}
	if listed := a.MustCLI("queue", "list", "--json"); strings.TrimSpace(listed) != "[]" {
		t.Errorf("the queue holds %s", listed)
	}
}

func TestTheBoardFollowsAnAgentThatWasStartedByHand(t *testing.T) {
	a := queueApp(t, withReview)
	goOn := filepath.Join(a.Dir, "go-on")
	handOver(a, "A", agenttest.Script{Turns: []agenttest.Turn{greet, {{"until": goOn}}}})
	awaitStage(a, "A", api.StageInReview, "Review")
	a.MustCLI("agent", "reply", "A", "One more thing.")
	awaitStage(a, "A", api.StageWorking, "Doing")
	a.Write(goOn, "")
	awaitStage(a, "A", api.StageInReview, "Review")
	apptest.Do(a, api.MoveCard, api.MoveCardInput{Project: a.Project, Card: "A", Column: "Done"})
	awaitStage(a, "A", "", "Done")
	if waiting, runs := waitingCards(a), a.Runs(); len(waiting)+len(runs) > 0 {
		t.Errorf("%v wait, and %+v ran", waiting, runs)
	}
}
