package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Request is one turn that an agent asked of the model.
type Request struct {
	// Path and Body are the request as it was sent.
	Path, Body string
	// Tools are the names on offer. One in a namespace reads "namespace.name".
	Tools []string
	// Results are those of the conversation's tool calls so far, oldest first.
	Results []string
}

// Tool finds the offered tool with that name, or else one with a prefix before it, or gives "".
func (r Request) Tool(name string) string {
	if slices.Contains(r.Tools, name) {
		return name
	}
	for _, offered := range r.Tools {
		if strings.HasSuffix(offered, "_"+name) || strings.HasSuffix(offered, "."+name) {
			return offered
		}
	}
	return ""
}

// Reply is the model's answer: Text, a call of Tool, or both.
type Reply struct {
	Text string
	// Tool is looked up with Request.Tool. If it is not on offer, the model says so and ends its turn.
	Tool string
	Args map[string]any
}

// Say ends the turn with a text.
func Say(text string) Reply { return Reply{Text: text} }

// Call calls a tool.
func Call(tool string, args map[string]any) Reply { return Reply{Tool: tool, Args: args} }

// Script gives the nth reply after n tool results, and ends the turn when there are no more.
func Script(replies ...Reply) func(Request) Reply {
	return func(request Request) Reply {
		if done := len(request.Results); done < len(replies) {
			return replies[done]
		}
		return Say("Done.")
	}
}

// Model is a mock that speaks the Anthropic, OpenAI Responses, OpenAI chat and Gemini formats.
type Model struct {
	URL string

	answer func(Request) Reply
	mu     sync.Mutex
	turns  []Request
	// errands are the requests without a list of tools.
	errands []Request
}

// NewModel serves until the test ends. answer may block. It sees only requests
// that offer tools: the others are an agent's errands, such as naming the conversation.
func NewModel(t testing.TB, answer func(Request) Reply) *Model {
	model := &Model{answer: answer}
	server := httptest.NewServer(http.HandlerFunc(model.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	model.URL = server.URL
	return model
}

// Requests are the turns received so far.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.turns)
}

// Last is the newest turn, or an empty one.
func (m *Model) Last() (last Request) {
	if turns := m.Requests(); len(turns) > 0 {
		last = turns[len(turns)-1]
	}
	return last
}

// Heard reports whether one request held all the texts. That includes errands, among which are
// the turns of a model for which Codex names its tools in the input.
func (m *Model) Heard(texts ...string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(slices.Concat(m.turns, m.errands), func(request Request) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(request.Path+request.Body, text) })
	})
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	index := slices.IndexFunc(formats, func(f format) bool { return strings.HasSuffix(r.URL.Path, f.path) })
	raw, _ := io.ReadAll(r.Body)
	var body object
	if index < 0 || json.Unmarshal(raw, &body) != nil {
		http.NotFound(w, r)
		return
	}
	request := Request{Path: r.URL.Path, Body: string(raw), Tools: toolNames(body["tools"], ""), Results: toolResults(body)}
	reply, id := Say("Mock"), "errand"
	if len(request.Tools) > 0 {
		m.mu.Lock()
		m.turns = append(m.turns, request)
		id = fmt.Sprint("turn", len(m.turns))
		m.mu.Unlock()
		reply = m.answer(request)
	} else {
		m.mu.Lock()
		m.errands = append(m.errands, request)
		m.mu.Unlock()
	}
	if offered := request.Tool(reply.Tool); reply.Tool != "" && offered == "" {
		reply = Say("There is no tool " + reply.Tool + ".")
	} else if reply.Tool != "" {
		reply.Tool = offered
	}
	if reply.Args == nil {
		reply.Args = object{}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range formats[index].events(id, reply) {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}
