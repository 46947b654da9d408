package rig

import (
	"encoding/json"
	"slices"
	"strings"
)

type object = map[string]any

// format is one vendor's streaming API.
type format struct {
	path   string
	events func(id string, reply Reply) []object
}

var formats = []format{
	{"/messages", anthropicEvents},
	{"/responses", responsesEvents},
	{"/chat/completions", chatEvents},
	{":streamGenerateContent", geminiEvents},
}

func anthropicEvents(id string, reply Reply) []object {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	events := []object{{"type": "message_start", "message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}}}
	index, stop := 0, "end_turn"
	block := func(start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
		index++
	}
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.Text})
	}
	if reply.Tool != "" {
		stop = "tool_use"
		block(object{"type": "tool_use", "id": "toolu_" + id, "name": reply.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(reply.Args)})
	}
	return append(events, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage}, object{"type": "message_stop"})
}

func responsesEvents(id string, reply Reply) []object {
	events := []object{{"type": "response.created", "response": object{"id": id}}}
	if reply.Text != "" {
		message := func(content ...any) object {
			return object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": append([]any{}, content...)}
		}
		events = append(events,
			object{"type": "response.output_item.added", "item": message()},
			object{"type": "response.output_text.delta", "item_id": "msg_" + id, "delta": reply.Text},
			object{"type": "response.output_item.done", "item": message(object{"type": "output_text", "text": reply.Text})})
	}
	if reply.Tool != "" {
		call := object{"type": "function_call", "call_id": "call_" + id, "name": reply.Tool, "arguments": encode(reply.Args)}
		if namespace, name, found := strings.Cut(reply.Tool, "."); found {
			call["namespace"], call["name"] = namespace, name
		}
		events = append(events, object{"type": "response.output_item.done", "item": call})
	}
	return append(events, object{"type": "response.completed", "response": object{
		"id": id, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}})
}

func chatEvents(id string, reply Reply) []object {
	delta, stop := object{"role": "assistant", "content": reply.Text}, "stop"
	if reply.Tool != "" {
		stop = "tool_calls"
		delta["tool_calls"] = []object{{"index": 0, "id": "call_" + id, "type": "function",
			"function": object{"name": reply.Tool, "arguments": encode(reply.Args)}}}
	}
	return []object{
		{"id": id, "choices": []object{{"index": 0, "delta": delta}}},
		{"id": id, "choices": []object{{"index": 0, "delta": object{}, "finish_reason": stop}}, "usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}},
	}
}

func geminiEvents(_ string, reply Reply) []object {
	var parts []object
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	if reply.Tool != "" {
		parts = append(parts, object{"functionCall": object{"name": reply.Tool, "args": reply.Args}})
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}

// toolNames reads the tools of any format.
func toolNames(tools any, prefix string) (names []string) {
	for _, tool := range objects(tools) {
		name, _ := tool["name"].(string)
		switch function, wrapped := tool["function"].(object); {
		case wrapped:
			names = append(names, text(function["name"]))
		case tool["functionDeclarations"] != nil:
			names = append(names, toolNames(tool["functionDeclarations"], "")...)
		case tool["type"] == "namespace":
			names = append(names, toolNames(tool["tools"], name+".")...)
		case name != "":
			names = append(names, prefix+name)
		default:
			names = append(names, text(tool["type"]))
		}
	}
	return names
}

// toolResults reads the results of any format.
func toolResults(body object) (results []string) {
	for _, message := range slices.Concat(objects(body["messages"]), objects(body["input"]), objects(body["contents"])) {
		if message["role"] == "tool" {
			results = append(results, text(message["content"]))
		} else if message["type"] == "function_call_output" {
			results = append(results, text(message["output"]))
		}
		for _, part := range slices.Concat(objects(message["content"]), objects(message["parts"])) {
			if part["type"] == "tool_result" {
				results = append(results, text(part["content"]))
			} else if answer, ok := part["functionResponse"].(object); ok {
				response, _ := answer["response"].(object)
				results = append(results, text(response["output"])+text(response["error"]))
			}
		}
	}
	return results
}

func objects(value any) (found []object) {
	list, _ := value.([]any)
	for _, item := range list {
		if item, ok := item.(object); ok {
			found = append(found, item)
		}
	}
	return found
}

// text reads a string, or joins a list of text blocks.
func text(value any) string {
	joined, _ := value.(string)
	for _, block := range objects(value) {
		joined += text(block["text"])
	}
	return joined
}

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
