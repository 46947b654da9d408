package connect

import "slices"

type kind string

const (
	kindValue  kind = "value"
	kindAbsent kind = "absent"
	kindItem   kind = "item"
	kindLines  kind = "lines"
)

// setting is one thing that a connection needs of a file.
type setting struct {
	Kind kind     `json:"kind"`
	Key  []string `json:"key"`
	// Value is JSON, or the text of the lines.
	Value string `json:"value"`
	// Slot, if set, names an item or lines whose text may change, as when the program has moved.
	// A new text then takes the place of the old one, for all who hold it.
	Slot string `json:"slot,omitzero"`
	file string
}

// sameSpot reports whether a file can hold only one of the two.
func (s setting) sameSpot(other setting) bool {
	if s.Slot != "" || other.Slot != "" {
		return s.Slot == other.Slot && slices.Equal(s.Key, other.Key)
	}
	if s.Kind == kindItem || s.Kind == kindLines {
		return s.Kind == other.Kind && slices.Equal(s.Key, other.Key) && s.Value == other.Value
	}
	return slices.Equal(s.Key, other.Key)
}

// spot is a key in a file.
type spot struct {
	file string
	key  []string
}

func in(file string, key ...string) spot { return spot{file, key} }

func (s spot) at(key ...string) spot { return spot{s.file, slices.Concat(s.key, key)} }

func (s spot) is(value any) setting { return s.setting(kindValue, asJSON(value)) }

func (s spot) isAbsent() setting { return s.setting(kindAbsent, "") }

func (s spot) lists(item any) setting { return s.setting(kindItem, asJSON(item)) }

func (s spot) says(lines string) setting { return in(s.file).setting(kindLines, lines) }

func (s spot) setting(kind kind, value string) setting {
	return setting{Kind: kind, Key: s.key, Value: value, file: s.file}
}

func (s setting) inSlot(slot string) setting {
	s.Slot = slot
	return s
}
