package hub

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
)

const (
	maxPages = 1000
	maxTools = 10_000
)

// Tool is a tool as its server describes it.
type Tool struct {
	Name        string
	Description string
	// Fields is the whole definition.
	Fields map[string]json.RawMessage
	// Digest changes when its description or a schema does.
	Digest string
}

func (c *connection) listTools(ctx context.Context) ([]Tool, error) {
	var tools []Tool
	names, cursors, size := map[string]bool{}, map[string]bool{}, 0
	for cursor := ""; !cursors[cursor] && len(cursors) < maxPages && len(tools) < maxTools && size < maxMessageBytes; {
		cursors[cursor] = true
		var request mcp.ListToolsRequest
		request.Params.Cursor = mcp.Cursor(cursor)
		tap, response := tapped(ctx)
		if _, err := c.client.ListToolsByPage(tap, request); response.Error != nil && !c.hasTools {
			return nil, nil
		} else if response.Result == nil && err != nil {
			return nil, err
		}
		var page struct {
			Tools      []json.RawMessage `json:"tools"`
			NextCursor string            `json:"nextCursor"`
		}
		if err := json.Unmarshal(response.Result, &page); err != nil {
			return nil, fmt.Errorf("its list of tools is malformed: %w", err)
		}
		for _, definition := range page.Tools {
			if tool := c.readTool(definition); tool.Name != "" && !names[tool.Name] {
				names[tool.Name] = true
				tools = append(tools, tool)
			}
		}
		cursor, size = page.NextCursor, size+len(response.Result)
	}
	return tools, nil
}

// readTool gives a tool without a name for a definition that is no object.
func (c *connection) readTool(definition json.RawMessage) (tool Tool) {
	if json.Unmarshal(definition, &tool.Fields) != nil || json.Unmarshal(tool.Fields["name"], &tool.Name) != nil {
		return Tool{}
	}
	digest := sha256.New()
	for _, key := range []string{"title", "description", "inputSchema", "outputSchema"} {
		value := jsontext.Value(tool.Fields[key]).Clone()
		_ = value.Canonicalize() // What has no canonical form counts as it is written.
		fmt.Fprintf(digest, "%s\x00", []byte(value))
	}
	tool.Digest = fmt.Sprintf("%x", digest.Sum(nil)[:16])
	for key, value := range tool.Fields {
		if key == "inputSchema" || key == "outputSchema" {
			tool.Fields[key] = c.server.hub.Masker.Schema(value)
		} else {
			tool.Fields[key] = c.server.hub.Masker.JSON(value)
		}
	}
	// One tool without a schema makes some clients reject the whole list.
	var schema map[string]json.RawMessage
	if _ = json.Unmarshal(tool.Fields["inputSchema"], &schema); schema["type"] == nil {
		if schema == nil {
			schema = map[string]json.RawMessage{}
		}
		schema["type"] = json.RawMessage(`"object"`)
		tool.Fields["inputSchema"], _ = json.Marshal(schema)
	}
	_ = json.Unmarshal(tool.Fields["description"], &tool.Description)
	return tool
}
