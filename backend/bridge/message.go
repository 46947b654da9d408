package bridge

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
)

const maxRequest = 1 << 20

// message is as much of a JSON-RPC message as routing needs.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
	Params json.RawMessage `json:"params"`
	Error  json.RawMessage `json:"error"`
	raw    []byte
}

type params struct {
	RequestID     json.RawMessage        `json:"requestId"`
	Notifications mcp.SubscriptionFilter `json:"notifications"`
	Meta          struct {
		// Revision is set by the revisions that have no handshake.
		Revision string `json:"io.modelcontextprotocol/protocolVersion"`
	} `json:"_meta"`
}

func parse(raw []byte) (*message, error) {
	m := &message{raw: raw}
	return m, json.Unmarshal(raw, m)
}

func (m *message) params() (p params) {
	_ = json.Unmarshal(m.Params, &p) // The server reports malformed ones.
	return p
}

func failure(id json.RawMessage, code int, text string) []byte {
	return encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": code, "message": text}})
}

func notification(method string, params map[string]any) []byte {
	return encode(struct {
		JSONRPC string         `json:"jsonrpc"`
		Method  string         `json:"method"`
		Params  map[string]any `json:"params,omitempty"`
	}{"2.0", method, params})
}

// encode takes values that are known to encode.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}
