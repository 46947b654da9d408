package story

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	acp "github.com/coder/acp-go-sdk"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

// selectOption is a config option as the protocol has it. Its first value is the current one.
func selectOption(id, category string, values ...string) map[string]any {
	var choices []apptest.Args
	for _, value := range values {
		choices = append(choices, apptest.Args{"value": value, "name": value})
	}
	return apptest.Args{"id": id, "name": id, "category": category, "type": "select", "currentValue": values[0], "options": choices}
}

func valuesOf(options []api.AgentOption) string {
	var values []string
	for _, option := range options {
		values = append(values, option.ID+"="+option.Value)
	}
	return strings.Join(values, " ")
}

func TestChoicesAreRememberedButNeverOneThatAsksLess(t *testing.T) {
	a := handoffApp(t)
	scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Models: []string{"small", "large"}, Options: []map[string]any{
		selectOption("mode", "mode", "yolo", "default", "plan"),
		selectOption("effort", "thought_level", "low", "high"),
		selectOption("approve", "its_own", "no", "yes"),
	}})
	choose := func(card string, choices ...string) {
		for _, choice := range choices {
			option, value, _ := strings.Cut(choice, "=")
			apptest.Do(a, api.SetAgentOption, api.OptionInput{Project: a.Project, Card: card, Option: option, Value: value})
		}
	}
	want := func(card, values string) api.Conversation {
		t.Helper()
		c := conversationIn(a, card, api.AgentFinished)
		if got := valuesOf(c.Options); got != values {
			t.Fatalf("%s has %q, want %q", card, got, values)
		}
		return c
	}
	startSecond := func() { a.MustCLI(append([]string{"agent", "start", "T-2", "--"}, scripted.Argv...)...) }
	want("T-1", "mode=default effort=low approve=no model=small")
	if refused := a.CLI("agent", "set", "T-1", "effort", "most"); refused.Code != 1 || !strings.Contains(refused.Stderr, `"high"`) {
		t.Errorf("a value that is not offered gave %+v", refused)
	}

	choose("T-1", "model=large", "effort=high", "approve=yes", "mode=plan", "mode=yolo")
	c := want("T-1", "mode=yolo effort=high approve=yes model=large")
	a.Eventually("the conversation tells of the mode", func() bool {
		return strings.Contains(strings.Join(transcriptOf(a, c), "\n"), "“yolo”, and may act without asking")
	})
	startSecond()
	want("T-2", "mode=default effort=high approve=no model=large")

	// A choice for an agent with no process is made when it resumes, with those that the conversation had.
	a.MustCLI("agent", "stop", "T-1")
	choose("T-1", "mode=plan")
	a.MustCLI("agent", "reply", "T-1", "Go on.")
	a.Eventually("it has resumed", func() bool { return slices.Contains(promptsOf(scripted), "Go on.") })
	want("T-1", "mode=plan effort=high approve=yes model=large")
	startSecond()
	earlier := want("T-2", "mode=plan effort=high approve=no model=large")

	a.MustCLI("agent", "stop", "T-2")
	a.MustCLI(append([]string{"queue", "add", "T-2", "--"}, scripted.Argv...)...)
	a.Eventually("the queue has started the card", func() bool {
		c = apptest.Do(a, api.ListConversations, cardRef(a, "T-2"))[0]
		return c.ID != earlier.ID && c.Began
	})
	if got := valuesOf(c.Options); got != "mode=default effort=high approve=no model=large" {
		t.Errorf("a queued card has %q", got)
	}
	a.MustCLI("queue", "remove", "T-2")
	a.MustCLI("agent", "stop", "T-2")
}

func TestImagesCommandsAndUsage(t *testing.T) {
	a := handoffApp(t)
	spend := agenttest.Step{"spend": apptest.Args{"inputTokens": 100, "outputTokens": 20, "totalTokens": 120}}
	usage := apptest.Args{"sessionUpdate": "usage_update", "used": 5, "size": 50, "cost": apptest.Args{"amount": 0.25, "currency": "USD"}}
	scripted := handOver(a, "T-1", agenttest.Script{
		Images: true, Commands: []map[string]any{{"name": "compact", "description": "Shorten"}},
		Turns: []agenttest.Turn{{{"update": usage}, {"until": a.Path("go.log")}, spend}}, Otherwise: agenttest.Turn{spend},
	})
	gif := base64.StdEncoding.EncodeToString([]byte("GIF89a and some pixels"))
	attach := func(card string) string {
		return apptest.Do(a, api.AttachImage, api.AttachInput{Project: a.Project, Card: card, Data: gif}).Mark
	}
	conversationIn(a, "T-1", api.AgentWorking)
	for _, text := range []string{"Look.\n" + attach("T-1"), "Not ours.\n" + attach("T-2"), "/compact hard", "/etc is a folder."} {
		a.MustCLI("agent", "reply", "T-1", text)
	}
	a.Write("go.log", "")
	c := conversationIn(a, "T-1", api.AgentFinished)

	want := []string{"Look.\n[attached image 1]\n\nNot ours.\n[an image that could not be sent]", "/compact hard", "/etc is a folder."}
	if prompts := promptsOf(scripted)[1:]; !slices.Equal(prompts, want) {
		t.Fatalf("the prompts are %q", prompts)
	}
	blocks := agenttest.Noted[acp.PromptRequest](scripted, "session/prompt")[1].Prompt
	if len(blocks) != 2 || blocks[1].Image.Data != gif || blocks[1].Image.MimeType != "image/gif" {
		t.Errorf("the blocks are %+v", blocks)
	}
	if want := (api.AgentUsage{ContextUsed: 5, ContextSize: 50, InputTokens: 400, OutputTokens: 80, Cost: 0.25, Currency: "USD"}); c.Usage != want {
		t.Errorf("the usage is %+v", c.Usage)
	}
	a.Write("drawing.svg", "<svg onload='alert(1)'/>")
	if refused := a.CLI("agent", "reply", "T-1", "See.", "--image", a.Path("drawing.svg")); refused.Code != 1 || !strings.Contains(refused.Stderr, "Only a PNG") {
		t.Errorf("a file of another kind gave %+v", refused)
	}
}

func TestARequestShowsAllOfAnEditThatWasOnlyAnnounced(t *testing.T) {
	a := handoffApp(t)
	long := strings.Repeat("\ta line\n", 2000) + "the last line\n"
	handOver(a, "T-1", oneTurn(
		agenttest.Step{"update": apptest.Args{"sessionUpdate": "tool_call", "toolCallId": "edit", "title": "Editing files", "kind": "edit",
			"content": []apptest.Args{{"type": "diff", "path": a.Path("long.txt"), "newText": long}}}},
		agenttest.Step{"permission": apptest.Args{"toolCallId": "edit"}},
	))
	if edits := a.WaitingRequest().Edits; len(edits) != 1 || !strings.HasSuffix(edits[0].Patch, "+\ta line\n+the last line\n") {
		t.Errorf("the request shows %.200q", edits)
	}
}
