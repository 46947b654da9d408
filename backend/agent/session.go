package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
)

const (
	// Some agents go on replaying a loaded session after they have answered.
	replayQuiet = 300 * time.Millisecond
	// lastWords is how long an answer that came just before the agent's exit has to arrive.
	lastWords = 200 * time.Millisecond
)

// Abilities are what an agent says it supports.
type Abilities struct{ HTTP, Resume, Images bool }

// ErrForgotten wraps an agent's answer that it does not have a session, or cannot resume any.
// Another failure to resume may pass, and is not wrapped.
var ErrForgotten = errors.New("This conversation could not be resumed, so start a new one.")

// Greet agrees on the protocol.
func (a *Agent) Greet() (Abilities, error) {
	greeting, err := prepare[acp.InitializeResponse](a, acp.AgentMethodInitialize, acp.InitializeRequest{
		ProtocolVersion: acp.ProtocolVersionNumber, ClientCapabilities: acp.ClientCapabilities{Terminal: true},
		ClientInfo: &acp.Implementation{Name: "runboard", Version: api.Version},
	})
	if err != nil {
		return Abilities{}, err
	}
	if greeting.ProtocolVersion != acp.ProtocolVersionNumber {
		return Abilities{}, a.fault("speaks version %d of the Agent Client Protocol, and Runboard version %d. Update the older one.",
			greeting.ProtocolVersion, acp.ProtocolVersionNumber)
	}
	a.abilities = greeting.AgentCapabilities
	return Abilities{
		HTTP: a.abilities.McpCapabilities.Http, Images: a.abilities.PromptCapabilities.Image,
		Resume: a.abilities.LoadSession || a.abilities.SessionCapabilities.Resume != nil,
	}, nil
}

// Open starts a session or, given its id, resumes one. What the agent replays of it never reaches the host.
func (a *Agent) Open(session string, servers []acp.McpServer) (string, error) {
	method, request := acp.AgentMethodSessionNew, any(acp.NewSessionRequest{Cwd: a.spec.Dir, McpServers: servers, Meta: a.spec.sessionMeta()})
	if session != "" {
		a.replaying.Store(true)
		method, request = acp.AgentMethodSessionLoad, acp.LoadSessionRequest{SessionId: acp.SessionId(session), Cwd: a.spec.Dir, McpServers: servers, Meta: a.spec.sessionMeta()}
		if !a.abilities.LoadSession {
			method = acp.AgentMethodSessionResume
		}
	}
	opened, err := prepare[openedSession](a, method, request)
	refused, answered := errors.AsType[errorAnswer](err)
	switch {
	case answered && session != "" && (refused.code == codeNotFound || refused.code == codeNoSuchMethod):
		return "", fmt.Errorf("%w %w", ErrForgotten, err)
	case answered && session != "":
		return "", fmt.Errorf("This conversation could not be resumed. Reply to try again, or start a new one. %w", err)
	case err != nil:
		return "", err
	}
	if session == "" {
		session = opened.SessionID
	}
	if session == "" {
		return "", a.fault("opened no session. Check that it speaks the Agent Client Protocol.")
	}
	a.mu.Lock()
	a.session = acp.SessionId(session)
	a.mu.Unlock()
	a.takeOffer(opened)
	for wait := 0; a.replaying.Load() && a.wire.quietFor() < replayQuiet && wait < 100; wait++ {
		time.Sleep(replayQuiet / 6)
	}
	return session, a.makeItAsk()
}

// Prompt is Turn for plain text.
func (a *Agent) Prompt(text string, interrupt <-chan struct{}) (acp.StopReason, error) {
	answer, err := a.Turn([]acp.ContentBlock{acp.TextBlock(text)}, interrupt)
	return answer.StopReason, err
}

// Turn plays one turn. After an error the agent may still be there: see Err.
func (a *Agent) Turn(prompt []acp.ContentBlock, interrupt <-chan struct{}) (acp.PromptResponse, error) {
	turn := make(chan struct{})
	a.mu.Lock()
	a.turn = turn
	a.mu.Unlock()
	defer func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.turn = nil
		close(turn)
	}()
	a.replaying.Store(false)
	a.wire.hear()
	go a.watch(turn, interrupt)
	return request[acp.PromptResponse](a, acp.AgentMethodSessionPrompt, acp.PromptRequest{SessionId: a.session, Prompt: prompt})
}

// watch holds a turn to its limits.
func (a *Agent) watch(turn, interrupt <-chan struct{}) {
	limits := a.spec.Limits
	ticker := time.NewTicker(limits.Silence / 10)
	defer ticker.Stop()
	var ignored <-chan time.Time
	for {
		select {
		case <-turn:
			return
		case <-interrupt:
			interrupt, ignored = nil, time.After(limits.Interrupt)
			go func() {
				_ = a.conn.SendNotification(a.life, acp.AgentMethodSessionCancel, acp.CancelNotification{SessionId: a.session})
			}()
		case <-ignored:
			a.end(a.fault("was stopped, because it did not end its turn within %s of the interruption.", spell(limits.Interrupt)))
		case <-ticker.C:
			if a.host.Waiting() {
				a.wire.hear()
			} else if a.wire.quietFor() > limits.Silence {
				a.end(a.fault("was stopped, because it said nothing for %s.", spell(limits.Silence)))
			}
		}
	}
}

func spell(limit time.Duration) string { return strings.Replace(limit.String(), "m0s", " minutes", 1) }

// startLimit ends the agent unless it is stopped in time.
func (a *Agent) startLimit() *time.Timer {
	return time.AfterFunc(a.spec.Limits.Start, func() {
		a.end(a.fault("did not answer within %s. Check in a terminal that it runs, is signed in, and speaks the Agent Client Protocol.", a.spec.Limits.Start))
	})
}

func prepare[Out any](a *Agent, method string, params any) (Out, error) {
	defer a.startLimit().Stop()
	return request[Out](a, method, params)
}

// An error is judged by its code and its typed fields alone. Its words may be about anything, such as the code that the agent works on.
const (
	codeAuthRequired = -32000
	codeNotFound     = -32002
	codeNoSuchMethod = -32601
	// codeUnauthorized is not the protocol's: Gemini CLI passes on the HTTP status of its model's answer.
	codeUnauthorized = 401
	// codeTooManyRequests comes from Gemini CLI in the same way.
	codeTooManyRequests = 429
)

// The errors of an agent that cannot work for now, whatever it is asked, wrap one of these.
var (
	ErrSignedOut  = errors.New("is not signed in")
	ErrUsageLimit = errors.New("has reached a usage limit")
)

// isUsageLimit reads an error's code and its typed fields. The protocol has no code for
// a usage limit, so the adapters of Claude Code and Codex each name it in a field of their own.
func isUsageLimit(refusal *acp.RequestError) bool {
	var data struct{ ErrorKind, CodexErrorInfo any }
	_ = json.Unmarshal(refusal.Data, &data) // Data of another shape names no limit.
	return refusal.Code == codeTooManyRequests || data.ErrorKind == "rate_limit" || data.ErrorKind == "billing_error" ||
		data.CodexErrorInfo == "usageLimitExceeded"
}

// errorAnswer is an error that the agent itself answered with. The agent is still there.
type errorAnswer struct {
	error
	code int
}

func (e errorAnswer) Unwrap() error { return e.error }

// request needs no context: whatever ends the agent also ends the wait, and a write that it never read.
func request[Out any](a *Agent, method string, params any) (Out, error) {
	answer, err := acp.SendRequest[Out](a.conn, context.Background(), method, params)
	refusal, refused := errors.AsType[*acp.RequestError](err)
	if !refused {
		return answer, err
	}
	select {
	case <-a.Done():
	case <-time.After(lastWords):
	}
	said := strings.TrimSpace(refusal.Message + " " + string(refusal.Data))
	switch {
	case refusal.Code == codeAuthRequired || refusal.Code == codeUnauthorized:
		// It reads its credentials when it starts, so this process is of no more use.
		err = api.Errorf(api.CodeRefused, "%s %w. %s, then try again. It said: %s", a.spec.Title, ErrSignedOut, a.spec.signIn, said)
		a.end(err)
		return answer, err
	case a.Err() != nil:
		return answer, a.Err()
	case isUsageLimit(refusal):
		return answer, errorAnswer{api.Errorf(api.CodeLimit, "%s %w. It said: %s", a.spec.Title, ErrUsageLimit, said), refusal.Code}
	}
	return answer, errorAnswer{api.Errorf(api.CodeUnavailable, "%s answered with an error: %s", a.spec.Title, said), refusal.Code}
}
