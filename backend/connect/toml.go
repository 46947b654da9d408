package connect

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/jsonfile"
)

type tomlFormat struct{}

func (tomlFormat) decode(text string) (values map[string]any, err error) {
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		syntax := &jsonfile.SyntaxError{Message: "Not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ") + "."}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			syntax.Line, _ = placed.Position()
		}
		return nil, syntax
	}
	return values, nil
}

func (tomlFormat) spelling(text string, key []string) string {
	for _, item := range tomlItems(text) {
		if !item.header && slices.Equal(item.key, key) {
			return text[item.value:item.end]
		}
	}
	return ""
}

// put relies on JSON's strings, numbers, booleans and lists being TOML too.
func (f tomlFormat) put(text string, key []string, value string) (string, error) {
	return f.restore(text, key, strings.ReplaceAll(value, `","`, `", "`))
}

// restore takes the first place that leaves the file valid: TOML forbids reopening a table in another style.
func (f tomlFormat) restore(text string, key []string, spelling string) (string, error) {
	for _, edited := range tomlPlaces(text, key, spelling) {
		values, _ := f.decode(edited)
		if _, found := lookUp(values, key...); found {
			return edited, nil
		}
	}
	return "", api.Errorf(api.CodeInvalid, "There is no place for %s, because something other than a table has its name.", tomlKey(key))
}

func tomlPlaces(text string, key []string, spelling string) (edited []string) {
	items, table, newline := tomlItems(text), key[:len(key)-1], newlineOf(text)
	pair := func(depth int) string { return tomlKey(key[depth:]) + " = " + spelling }
	var beside []string
	for _, item := range slices.Backward(items) {
		switch {
		case !item.header && slices.Equal(item.key, key):
			return []string{text[:item.value] + spelling + text[item.end:]}
		case !item.header && hasPrefix(key, item.key) && text[item.value] == '{':
			separator := ","
			if strings.TrimSpace(text[item.value+1:item.end-1]) == "" {
				separator = ""
			}
			edited = append(edited, text[:item.value+1]+" "+pair(len(item.key))+separator+text[item.value+1:])
		case !item.inline && hasPrefix(table, item.key[:item.section]) && item.key[0] == key[0]:
			at := lineEnd(text, item.end)
			if added := text[:at] + newline + pair(item.section) + text[at:]; hasPrefix(item.key, table) {
				edited = append(edited, added)
			} else {
				beside = append(beside, added)
			}
		}
	}
	ownTable := withParagraph(text, "["+tomlKey(table)+"]\n"+pair(len(table)))
	return slices.Concat(edited, []string{ownTable}, beside)
}

// remove takes a value, or a table with all that is in it. Comments stay.
func (tomlFormat) remove(text string, key []string) (string, error) {
	for {
		items := tomlItems(text)
		slices.Reverse(items)
		at := slices.IndexFunc(items, func(item tomlItem) bool { return hasPrefix(item.key, key) })
		if at < 0 {
			return withoutIdleHeader(text, key[:len(key)-1]), nil
		}
		before, after := text[:items[at].start], text[items[at].end:]
		rest := strings.TrimLeft(after, " \t")
		switch {
		case items[at].inline:
			text = strings.TrimSuffix(before, " ") + strings.TrimPrefix(rest, ",")
			if !strings.HasPrefix(rest, ",") {
				text = strings.TrimSuffix(strings.TrimRight(before, " "), ",") + after
			}
		case strings.HasPrefix(rest, "#"):
			text = before + rest
		default:
			text = withoutLines(text, len(strings.TrimRight(before, " \t")), lineEnd(text, items[at].end), items[at].header)
		}
	}
}

// withoutIdleHeader drops a table's header if it has no keys left and the tables inside imply it.
func withoutIdleHeader(text string, table []string) string {
	items := tomlItems(text)
	at := slices.IndexFunc(items, func(item tomlItem) bool { return item.header && slices.Equal(item.key, table) })
	implied := slices.ContainsFunc(items, func(item tomlItem) bool { return item.section > len(table) && hasPrefix(item.key, table) })
	if at < 0 || !implied || at+1 < len(items) && !items[at+1].header || lineEnd(text, items[at].end) != items[at].end {
		return text
	}
	return withoutLines(text, items[at].start, items[at].end, true)
}

var bareKey = lazyregexp.New(`^[A-Za-z0-9_-]+$`)

func tomlKey(key []string) string {
	parts := slices.Clone(key)
	for i, name := range parts {
		if !bareKey.MatchString(name) {
			parts[i] = asJSON(name)
		}
	}
	return strings.Join(parts, ".")
}

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}
