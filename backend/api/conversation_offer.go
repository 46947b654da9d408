package api

// Operations on what an agent offers beside plain text.
var (
	// SetAgentOption changes an option of a card's latest conversation: at once, or else when its agent resumes.
	// A model, an effort, or a mode in which the agent still asks is remembered for its next conversations.
	SetAgentOption = command[OptionInput, None]("conversations.setOption")
	// ListAgentDefaults answers the options that can be remembered for an agent, as it last offered them.
	// Value is the remembered choice, and is empty where the agent decides.
	ListAgentDefaults = ownerQuery[AgentRef, []AgentOption]("agents.defaults", TopicConversations)
	// SetAgentDefault remembers a choice for an agent's next conversations. An empty value forgets it.
	SetAgentDefault = command[AgentDefaultInput, None]("agents.setDefault")
	// AttachImage stores an image. The agent is given it with any message on that card that holds its mark.
	AttachImage = command[AttachInput, Attached]("conversations.attach")
	ReadImage   = ownerQuery[ImageRef, Image]("conversations.image", noTopic)
)

// The categories of options that the app knows. An agent may have others.
const (
	OptionMode        = "mode"
	OptionModel       = "model"
	OptionEffort      = "thought_level"
	OptionModelConfig = "model_config"
	// OptionCollaboration is where Codex has its plan mode.
	OptionCollaboration = "collaboration_mode"
)

// AgentOption is a setting that an agent offers, such as its model.
type AgentOption struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	Category string         `json:"category,omitzero"`
	Value    string         `json:"value"`
	Choices  []OptionChoice `json:"choices"`
}

// OptionChoice is one value of an option.
type OptionChoice struct {
	Value       string `json:"value"`
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	// Unasked marks a mode in which the agent is not known to ask before it uses a tool of its own.
	Unasked bool `json:"unasked,omitzero"`
}

// SlashCommand is one of an agent's own commands. A message that starts with a slash and its name calls it.
type SlashCommand struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Hint says what may follow the name.
	Hint string `json:"hint,omitzero"`
}

// AgentUsage is what an agent has reported of a conversation. Zero means that it has not said.
type AgentUsage struct {
	// ContextUsed is how many of the ContextSize tokens that the model can hold are taken.
	ContextUsed int64 `json:"context_used,omitzero"`
	ContextSize int64 `json:"context_size,omitzero"`
	// The counts of tokens are sums over the turns that have ended.
	InputTokens  int64 `json:"input_tokens,omitzero"`
	OutputTokens int64 `json:"output_tokens,omitzero"`
	CachedTokens int64 `json:"cached_tokens,omitzero"`
	// Cost is the agent's own running estimate, in Currency.
	Cost     float64 `json:"cost,omitzero"`
	Currency string  `json:"currency,omitzero"`
}

// OptionInput picks a value of an AgentOption.
type OptionInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Option  string `json:"option"`
	Value   string `json:"value"`
}

// AgentRef names an agent by Agent or Command, as StartAgentInput does.
type AgentRef struct {
	Project string `json:"project"`
	Agent   string `json:"agent,omitzero"`
	Command string `json:"command,omitzero"`
}

// AgentDefaultInput picks a value for all of an agent's next conversations, in every project.
type AgentDefaultInput struct {
	Project string `json:"project"`
	Agent   string `json:"agent,omitzero"`
	Command string `json:"command,omitzero"`
	Option  string `json:"option"`
	Value   string `json:"value"`
}

// AttachInput holds a PNG, JPEG, GIF or WebP image, in base64.
type AttachInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Data    string `json:"data"`
}

// Attached names a stored image. Mark is `[image:ID]`, which stands for it in a message's text.
type Attached struct {
	ID   string `json:"id"`
	Mark string `json:"mark"`
}

// ImageRef names an image of a card.
type ImageRef struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	ID      string `json:"id"`
}

// Image is a media type, and data in base64.
type Image struct {
	Type string `json:"type"`
	Data string `json:"data"`
}
