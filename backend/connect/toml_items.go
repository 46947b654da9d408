package connect

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlItem is a table's header or a key with its value, and where it is written.
type tomlItem struct {
	key []string
	// section is how many names of key its header gives.
	section           int
	header, inline    bool
	start, value, end int
}

// tomlItems lists a valid document's items in order, each before those inside it.
func tomlItems(text string) (items []tomlItem) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var section []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			items = append(items, pairItems(text, node, section, false)...)
			continue
		}
		var start, end int
		section, start, end = keyOf(node)
		items = append(items, tomlItem{key: section, section: len(section), header: true,
			start: len(strings.TrimRight(strings.TrimRight(text[:start], " \t"), "[")),
			end:   len(text) - len(strings.TrimLeft(text[end:], " \t]"))})
	}
	return items
}

func pairItems(text string, pair *unstable.Node, under []string, inline bool) []tomlItem {
	names, start, keyEnd := keyOf(pair)
	items := []tomlItem{{key: slices.Concat(under, names), section: len(under), inline: inline, start: start,
		value: len(text) - len(strings.TrimLeft(text[keyEnd:], " \t=")), end: int(pair.Raw.Offset + pair.Raw.Length)}}
	if table := pair.Value(); table.Kind == unstable.InlineTable {
		for children := table.Children(); children.Next(); {
			items = append(items, pairItems(text, children.Node(), items[0].key, true)...)
		}
	}
	return items
}

func keyOf(node *unstable.Node) (names []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if names == nil {
			start = int(part.Raw.Offset)
		}
		names, end = append(names, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return names, start, end
}
