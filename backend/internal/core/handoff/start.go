package handoff

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/mcpconfig"
	"runboard/backend/policy"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// modelProviders start the names of the variables that sign an agent in.
var modelProviders = []string{"ANTHROPIC_", "CLAUDE_", "OPENAI_", "CODEX_", "GEMINI_", "GOOGLE_API_KEY", "OPENROUTER_", "OPENCODE_", "HERMES_", "NOUS_"}

// environment is the login shell's, without the variables that hold a server's token or another known secret.
func (h *Handoff) environment(project *workspace.Project) []string {
	return slices.DeleteFunc(slices.Clone(h.Login.Get(project.Root).Env), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return h.Masker.String(value) == secrets.Mask &&
			!slices.ContainsFunc(modelProviders, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
}

func (h *Handoff) find(project *workspace.Project, preset agent.Preset) string {
	return policy.LookPath(preset.Argv[0], policy.Scope{Root: project.Root, Env: h.Login.Get(project.Root).Env})
}

func (h *Handoff) choices(ctx context.Context, project *workspace.Project, _ api.ProjectRef) (choices api.AgentChoices, _ error) {
	for _, preset := range agent.Presets {
		listed := api.AgentPreset{Name: preset.Name, Title: preset.Title, Command: strings.Join(preset.Argv, " ")}
		if h.find(project, preset) == "" {
			listed.Missing = preset.Missing()
		}
		choices.Presets = append(choices.Presets, listed)
	}
	if err := h.Worktrees.Unavailable(ctx, project); err != nil {
		choices.NoWorktree = err.Error()
	}
	return choices, nil
}

func chosen(in api.StartAgentInput) (agent.Preset, error) {
	if in.Command != "" {
		in.Argv = mcpconfig.SplitCommand(in.Command)
	}
	switch {
	case in.Agent != "" && len(in.Argv) == 0:
		return agent.Named(in.Agent)
	case in.Agent == "" && len(in.Argv) > 0 && in.Argv[0] != "":
		return agent.ForCommand(in.Argv), nil
	}
	return agent.Preset{}, api.Errorf(api.CodeInvalid, "Name an agent or give a command, but not both.")
}

// locate finds an agent's program. One that was installed a moment ago may be on a PATH that the login shell has only now.
func (h *Handoff) locate(project *workspace.Project, preset agent.Preset) (string, error) {
	if !h.Serving {
		return "", api.Errorf(api.CodeUnavailable, "An agent needs the app, which is not running. Start it with `runboard open` or `runboard serve`.")
	}
	if h.find(project, preset) == "" {
		h.Login.Refresh(project.Root)
	}
	if path := h.find(project, preset); path != "" {
		return path, nil
	}
	return "", api.Errorf(api.CodeNotFound, "%s", preset.Missing())
}

// Start hands a card to an agent, in a new conversation.
func (h *Handoff) Start(ctx context.Context, by api.Actor, project *workspace.Project, in api.StartAgentInput) (api.Conversation, error) {
	return h.start(ctx, by, project, in, true)
}

// StartUnattended is Start for a card that must get done while the owner is away.
func (h *Handoff) StartUnattended(ctx context.Context, by api.Actor, project *workspace.Project, in api.StartAgentInput) (api.Conversation, error) {
	return h.start(ctx, by, project, in, false)
}

func (h *Handoff) start(ctx context.Context, by api.Actor, project *workspace.Project, in api.StartAgentInput, attended bool) (started api.Conversation, err error) {
	preset, err := chosen(in)
	if err != nil {
		return started, err
	}
	board, card, err := h.Boards.Card(project, in.Card)
	if err != nil {
		return started, err
	}
	path, err := h.locate(project, preset)
	if err != nil {
		return started, err
	}
	choices, err := h.startingChoices(preset, attended)
	if err != nil {
		return started, err
	}
	defer h.lock(project, card.Key)()
	if err := h.dismissIdle(project, card.Key, by); err != nil {
		return started, err
	}
	tree, setupRun, err := h.Worktrees.Prepare(ctx, by, project, card, in)
	if err != nil {
		return started, err
	}
	record := store.Conversation{Chosen: choices, Conversation: api.Conversation{
		ID: strings.ToLower(rand.Text()[:12]), Project: project.Root, Card: card.Key, Agent: clientName(preset), Argv: preset.Argv,
		Dir: cmp.Or(tree.Dir, project.Root), OwnShell: preset.Name != "", StartedAt: time.Now().UTC(),
	}}
	// The conversation looks at the card's questions before the brief is written, so that no answer falls between the two.
	c, err := h.newConversation(project, record, path)
	if err != nil {
		return started, err
	}
	c.startedBy, c.setupRun = by, setupRun
	brief, err := h.brief(ctx, board, record.Conversation, tree, in.Message)
	if err != nil {
		return started, err
	}
	if err := c.begin(api.Message{Kind: api.MessageBrief, Text: brief}); err != nil {
		return started, err
	}
	return c.view(), nil
}

// clientName never passes for the owner's.
func clientName(preset agent.Preset) string {
	if strings.HasPrefix(strings.ToLower(preset.Title), "owner") {
		return "agent " + preset.Title
	}
	return preset.Title
}

// dismissIdle ends a card's agent if it is between turns, and refuses if it is not. It needs the card's lock.
func (h *Handoff) dismissIdle(project *workspace.Project, card string, by api.Actor) error {
	if err := h.refuseMidTurn(project, card); err != nil {
		return err
	}
	if c := h.liveOn(project, card); c != nil {
		c.stop(stoppedBy{by})
	}
	return nil
}

func (h *Handoff) refuseMidTurn(project *workspace.Project, card string) error {
	if c := h.liveOn(project, card); c != nil && midTurn(c.snapshot().State) {
		return api.Errorf(api.CodeConflict, "%s is still working on %s. Let it finish, or stop it first.", c.caller.Name, c.caller.Card)
	}
	return nil
}

func midTurn(state api.AgentState) bool {
	return state == api.AgentStarting || state == api.AgentWorking
}

// resume starts a new process on a conversation that has none. It needs the card's lock.
func (h *Handoff) resume(project *workspace.Project, record store.Conversation, opening api.Message) error {
	if !record.Resumable {
		return api.Errorf(api.CodeRefused, "%s cannot resume this conversation. Start a new one.", record.Agent)
	}
	if record.Dir != h.Index.RootFor(project, record.Card) {
		return api.Errorf(api.CodeRefused, "This conversation took place in %s, where the card no longer is. Start a new one.", record.Dir)
	}
	if _, _, err := h.Boards.Card(project, record.Card); err != nil {
		return err
	}
	path, err := h.locate(project, agent.ForCommand(record.Argv))
	if err != nil {
		return err
	}
	c, err := h.newConversation(project, record, path)
	if err != nil {
		return err
	}
	return c.begin(opening)
}
