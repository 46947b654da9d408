package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
)

// rawContent is a block of a result as its server wrote it, of whatever type.
type rawContent struct {
	mcp.Content
	raw json.RawMessage
}

func (c rawContent) MarshalJSON() ([]byte, error) { return c.raw, nil }

func wholeResult(raw json.RawMessage) (*mcp.CallToolResult, error) {
	var wire struct {
		Meta              map[string]json.RawMessage `json:"_meta"`
		Content           []json.RawMessage
		StructuredContent json.RawMessage
		IsError           bool
		ResultType        mcp.ResultType
	}
	if err := json.Unmarshal(raw, &wire); err != nil {
		return nil, api.Errorf(api.CodeInvalid, "The server's answer is no tool result: %v.", err)
	}
	if wire.ResultType != "" && wire.ResultType != mcp.ResultTypeComplete {
		return nil, api.Errorf(api.CodeUnavailable, "The server answered %q, which Runboard cannot pass on.", wire.ResultType)
	}
	result := &mcp.CallToolResult{IsError: wire.IsError}
	// Some servers write null for "none", which the TypeScript SDK refuses.
	if string(wire.StructuredContent) != "null" {
		result.RawStructuredContent = wire.StructuredContent
	}
	if wire.Meta != nil {
		// The values stay encoded, because decoding would round large integers.
		result.Meta = &mcp.Meta{AdditionalFields: map[string]any{}}
		for key, value := range wire.Meta {
			result.Meta.AdditionalFields[key] = value
		}
	}
	for _, block := range wire.Content {
		result.Content = append(result.Content, rawContent{raw: block})
	}
	return result, nil
}

// shownResult is a result as the log and the inspector show it.
func shownResult(result *mcp.CallToolResult) api.ToolResult {
	shown := api.ToolResult{IsError: result.IsError}
	if result.RawStructuredContent != nil {
		shown.Structured = result.RawStructuredContent
	}
	for _, content := range result.Content {
		type fields struct{ Type, Text, Data, Blob, MimeType, URI string }
		var block struct {
			fields
			Resource fields
		}
		switch content := content.(type) {
		case rawContent:
			_ = json.Unmarshal(content.raw, &block) // A field of another type is not shown.
		case mcp.TextContent:
			block.Type, block.Text = content.Type, content.Text
		}
		shown.Content = append(shown.Content, api.ToolContent{
			Type: block.Type, Text: block.Text + block.Resource.Text, Data: block.Data + block.Resource.Blob,
			MimeType: cmp.Or(block.MimeType, block.Resource.MimeType), URI: cmp.Or(block.URI, block.Resource.URI)})
	}
	return shown
}

// indented lays JSON out for reading and keeps every digit. It gives "" for no JSON.
func indented(raw json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, raw, "", "  ") != nil {
		return ""
	}
	return text.String()
}

func printResult(log io.Writer, result api.ToolResult) {
	for _, block := range result.Content {
		if block.Type != "text" {
			_, _ = fmt.Fprintf(log, "[%s]\n", strings.Join(strings.Fields(block.Type+" "+block.MimeType+" "+block.URI), " "))
		}
		if block.Text != "" {
			_, _ = fmt.Fprintln(log, strings.TrimSuffix(block.Text, "\n"))
		}
	}
	if len(result.Content) == 0 && result.Structured != nil {
		_, _ = fmt.Fprintf(log, "%s\n", result.Structured)
	}
}

func describeError(failure *mcp.JSONRPCErrorDetails) string {
	return fmt.Sprintf("%s (error %d)", failure.Message, failure.Code)
}
