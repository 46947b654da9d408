//go:build agents

package realagents

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/app/realagents/rig"
	"runboard/backend/agent"
	"runboard/backend/api"
)

// offers says, for each agent, what to choose and how its model's next request then reads.
var offers = map[string]struct{ model, requested, planOption, unaskedMode, command string }{
	"claude":   {"sonnet", `"model":"claude-sonnet`, "mode", "acceptEdits", "compact"},
	"codex":    {"gpt-6.1-sol", `"model":"gpt-6.1-sol"`, "collaboration_mode", "agent-full-access", "status"},
	"gemini":   {"gemini-2.5-pro", "gemini-2.5-pro:", "mode", "yolo", "memory list"},
	"opencode": {"mock/other", `"model":"other"`, "mode", "", "init"},
}

func TestWhatAnAgentOffersReachesTheOwner(t *testing.T) {
	forEachAgent(t, func(t *testing.T, program rig.Agent) {
		a, offer := apptest.New(t), offers[program.Name]
		a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Add the greeting\n---\n")
		work := &patientModel{replies: []rig.Reply{
			rig.Call("run_command", apptest.Args{"command": "echo broken; exit 3"}), shellCall(program.Name, "echo 'its own'"),
		}}
		model := rig.NewModel(t, work.answer)
		a.Env = append(append(a.Env, program.Prepare(t, a.Home, a.Project, model).Env...), "ENABLE_TOOL_SEARCH=false")
		a.Start()
		var c api.Conversation
		finish := func(args ...string) {
			a.MustCLI(append([]string{"agent"}, args...)...)
			answerUntil(a, cardFinished(a, &c), func(api.Request) {})
		}
		valueOf := func(id string) string {
			return c.Options[slices.IndexFunc(c.Options, func(option api.AgentOption) bool { return option.ID == id })].Value
		}
		finish("start", "T-1", "--agent", program.Name)

		var calls []string
		for _, message := range apptest.Do(a, api.ReadTranscript, api.TranscriptInput{Conversation: c.ID}).Messages {
			if tool := message.Tool; tool != nil && tool.Command != "" {
				calls = append(calls, tool.Command+" → "+tool.Output)
			}
		}
		if !slices.Equal(calls, []string{"echo broken; exit 3 → broken", "echo 'its own' → its own"}) {
			t.Errorf("the tool calls read %q", calls)
		}
		if _, unasked := agent.UnaskedMode(c.Options); unasked || !slices.ContainsFunc(c.Commands, func(s api.SlashCommand) bool { return s.Name == offer.command }) {
			t.Errorf("it offers %+v and %+v", c.Options, c.Commands)
		}
		t.Logf("usage: %+v", c.Usage)
		if c.Usage.ContextUsed == 0 || c.Usage.InputTokens == 0 {
			t.Errorf("its usage is %+v", c.Usage)
		}

		var picture bytes.Buffer
		apptest.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))))
		a.Write("shot.png", picture.String())
		finish("reply", "T-1", "Look at this.", "--image", a.Path("shot.png"))
		if start := base64.StdEncoding.EncodeToString(picture.Bytes()[:9]); !strings.Contains(model.Last().Body, start) {
			t.Error("the image did not reach the model")
		}
		finish("reply", "T-1", "/"+offer.command)
		if strings.Contains(model.Last().Body, `"/`+offer.command+`"`) {
			t.Error("the slash command reached the model as text")
		}

		a.MustCLI("agent", "set", "T-1", "model", offer.model)
		if offer.unaskedMode != "" {
			if shown := a.MustCLI("agent", "set", "T-1", "mode", offer.unaskedMode); !strings.Contains(shown, "may act without asking") {
				t.Errorf("it shows %s", shown)
			}
		}
		work.replies = nil
		finish("start", "T-1", "--agent", program.Name, "-m", "Begin afresh.")
		if _, unasked := agent.UnaskedMode(c.Options); unasked || !model.Heard("Begin afresh.", offer.requested) {
			t.Errorf("a new conversation has %s and %s, and must ask for %s", valueOf("mode"), valueOf("model"), offer.requested)
		}

		a.MustCLI("agent", "set", "T-1", offer.planOption, agent.PlanMode)
		a.MustCLI("agent", "stop", "T-1")
		finish("reply", "T-1", "Think first.")
		if valueOf(offer.planOption) != agent.PlanMode || valueOf("model") != offer.model {
			t.Errorf("after resuming it has %s and %s", valueOf(offer.planOption), valueOf("model"))
		}
	})
}
