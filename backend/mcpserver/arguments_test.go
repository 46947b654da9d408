package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type embeddedArgs struct {
	Title *string `json:"title,omitzero"`
}

type sampleArgs struct {
	ID     string                     `json:"id,omitzero"`
	Wait   *float64                   `json:"wait_seconds,omitzero"`
	Limit  int                        `json:"limit,omitzero"`
	Force  bool                       `json:"force,omitzero"`
	Labels *[]string                  `json:"labels,omitzero"`
	Inputs map[string]json.RawMessage `json:"inputs,omitzero"`
	embeddedArgs
}

// answerOf calls a tool that answers with answer(its decoded arguments), and gives the text of each block.
func answerOf(t *testing.T, arguments string, answer func(sampleArgs) any) (blocks []string, isError bool) {
	t.Helper()
	tools := server.NewMCPServer("test", "1")
	tools.AddTool(newTool("sample", "", true, mcp.WithString("id"), mcp.WithNumber("wait_seconds")),
		handle(func(_ context.Context, _ mcp.CallToolRequest, args sampleArgs) (*mcp.CallToolResult, error) {
			return jsonResult(answer(args), false), nil
		}))
	reply := tools.HandleMessage(t.Context(), fmt.Appendf(nil,
		`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "sample", "arguments": %s}}`, arguments))
	var decoded struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	encoded, _ := json.Marshal(reply)
	if err := json.Unmarshal(encoded, &decoded); err != nil || len(decoded.Result.Content) == 0 {
		t.Fatalf("%s was answered with %s", arguments, encoded)
	}
	for _, block := range decoded.Result.Content {
		blocks = append(blocks, block.Text)
	}
	return blocks, decoded.Result.IsError
}

func echoed(args sampleArgs) any { return args }

func TestArgumentsAsModelsSendThem(t *testing.T) {
	for sent, meant := range map[string]string{
		`{"wait_seconds": "30"}`:                  `{"wait_seconds":30}`,
		`{"wait_seconds": " 0.5 "}`:               `{"wait_seconds":0.5}`,
		`{"wait_seconds": "", "limit": "null"}`:   `{}`,
		`{"limit": 30.0}`:                         `{"limit":30}`,
		`{"limit": "3e1"}`:                        `{"limit":30}`,
		`{"force": "True"}`:                       `{"force":true}`,
		`{"id": 9007199254740993}`:                `{"id":"9007199254740993"}`,
		`{"id": 7.10}`:                            `{"id":"7.10"}`,
		`{"labels": "bug"}`:                       `{"labels":["bug"]}`,
		`{"labels": "true"}`:                      `{"labels":["true"]}`,
		`{"labels": "[ui] polish"}`:               `{"labels":["[ui] polish"]}`,
		`{"labels": "[\"a\", 2]"}`:                `{"labels":["a","2"]}`,
		`{"labels": "[]"}`:                        `{"labels":[]}`,
		`{"inputs": "{\"n\": 9007199254740993}"}`: `{"inputs":{"n":9007199254740993}}`,
		`{"title": null, "unknown": null}`:        `{}`,
		`{"title": "", "id": "null"}`:             `{"id":"null","title":""}`,
		`{"title": "[1]"}`:                        `{"title":"[1]"}`,
		`{"ID": "a", "project": "/code"}`:         `{"id":"a"}`,
		`"{\"limit\": \"2\"}"`:                    `{"limit":2}`,
		`null`:                                    `{}`,
	} {
		if got, isError := answerOf(t, sent, echoed); isError || len(got) != 1 || got[0] != meant {
			t.Errorf("%s was read as %s, not %s", sent, got, meant)
		}
	}
}

func TestAnArgumentWithNoClearMeaningIsRefused(t *testing.T) {
	for sent, says := range map[string]string{
		`{"wait_seconds": "30s"}`: `\"wait_seconds\" must be a number`,
		`{"wait_seconds": "NaN"}`: "must be a number",
		`{"limit": 1.5}`:          "must be a whole number",
		`{"force": "maybe"}`:      "must be true or false",
		`{"title": false}`:        "must be a string",
		`{"id": ["a", "b"]}`:      "must be a string",
		`{"labels": [{}]}`:        "must be a list",
		`{"inputs": "a=b"}`:       "must be an object",
		`[1]`:                     "must be a JSON object",
	} {
		if got, isError := answerOf(t, sent, echoed); !isError || !strings.Contains(got[0], says) {
			t.Errorf("%s was answered with %s", sent, got)
		}
	}
}

func TestTheAnswerNamesIgnoredArguments(t *testing.T) {
	got, isError := answerOf(t, `{"id": "a", "Id": "b", "waitSeconds": 1, "colour": "red"}`, echoed)
	want := `{"id":"a","ignored":"The argument \"Id\" was ignored. Did you mean \"id\"? The argument \"colour\" was ignored. ` +
		`The argument \"waitSeconds\" was ignored. Did you mean \"wait_seconds\"? sample takes: id, project, wait_seconds."}`
	if isError || len(got) != 1 || got[0] != want {
		t.Errorf("an object: %s", got)
	}

	got, _ = answerOf(t, `{"colour": "red"}`, func(sampleArgs) any { return []int{1} })
	if len(got) != 2 || got[0] != "[1]" || !strings.HasPrefix(got[1], `{"ignored":"The argument \"colour\"`) {
		t.Errorf("a list: %s", got)
	}
}
