package actions

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"

	"runboard/backend/api"
)

// callTemplate fills the strings among an MCP action's arguments.
type callTemplate struct {
	action api.Action
	names  names
}

func (t callTemplate) used() (names []string) {
	mapStrings(t.action.Arguments, func(text string) any {
		names = append(names, t.names.split(text).names()...)
		return text
	})
	slices.Sort(names)
	return names
}

func (t callTemplate) fill(values map[string]string) Filled {
	arguments := mapStrings(t.action.Arguments, func(text string) any {
		w := t.names.split(text)
		if len(w) == 1 && t.names[w[0].name] == api.InputNumber {
			return asNumber(values[w[0].name])
		}
		return w.fill(values)
	})
	return Filled{Arguments: arguments.(map[string]any)}
}

// From this size on, a float64 no longer holds every whole number.
const roundsFrom = 1 << 53

// asNumber gives a number input's value, with every digit of a long id.
func asNumber(text string) any {
	number, _ := strconv.ParseFloat(text, 64)
	if whole, isWhole := new(big.Int).SetString(text, 10); isWhole && math.Abs(number) >= roundsFrom {
		return whole
	}
	return number
}

// holdsRoundedNumber reports whether a JSON value has a number the size of a 64-bit id, whose last digits reading it has lost.
func holdsRoundedNumber(value any) bool {
	switch value := value.(type) {
	case float64:
		return math.Abs(value) >= roundsFrom && math.Abs(value) <= math.MaxUint64
	case []any:
		return slices.ContainsFunc(value, holdsRoundedNumber)
	case map[string]any:
		return holdsRoundedNumber(slices.Collect(maps.Values(value)))
	}
	return false
}

// mapStrings copies a JSON value with each string, though no key, passed through change.
func mapStrings(value any, change func(string) any) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = mapStrings(item, change)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = mapStrings(member, change)
		}
		return members
	}
	return value
}
