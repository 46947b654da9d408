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
	file  string
}

// sameSpot reports whether a file can hold only one of the two.
func (s setting) sameSpot(other setting) bool {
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

func (s spot) is(value any) setting { return setting{kindValue, s.key, asJSON(value), s.file} }

func (s spot) isAbsent() setting { return setting{kindAbsent, s.key, "", s.file} }

func (s spot) lists(item string) setting { return setting{kindItem, s.key, asJSON(item), s.file} }

func (s spot) says(lines string) setting { return setting{kindLines, nil, lines, s.file} }
