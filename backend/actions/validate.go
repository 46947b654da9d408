package actions

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"runboard/backend/api"
)

const (
	maxName    = 200
	maxCommand = 128 << 10
)

func invalid(format string, args ...any) error { return api.Errorf(api.CodeInvalid, format, args...) }

// Validate says why an action cannot be saved or loaded.
func Validate(a api.Action) error {
	a = Normalize(a)
	switch {
	case a.Name == "":
		return invalid("An action needs a name.")
	case utf8.RuneCountInString(a.Name) > maxName:
		return invalid("An action's name is limited to %d characters.", maxName)
	case !plainText(a.Name) || strings.ContainsFunc(a.Name, unicode.IsControl):
		return invalid("An action's name must be one line of plain text.")
	case a.Kind != api.ActionCommand && a.Kind != api.ActionMCP:
		return invalid("An action's kind must be command or mcp, not %q.", a.Kind)
	case a.TimeoutSeconds < 0:
		return invalid("The timeout cannot be negative.")
	}
	for _, glob := range a.Paths {
		if strings.TrimSpace(glob) == "" || !doublestar.ValidatePattern(glob) {
			return invalid("%q in paths is not a glob. Write one such as src/**.", glob)
		}
	}
	if a.Unsupported != "" {
		return nil
	}
	if err := validateInputs(a.Inputs); err != nil {
		return err
	}
	if a.Kind == api.ActionMCP {
		return validateCall(a)
	}
	_, err := compile(a)
	return err
}

func validateCall(a api.Action) error {
	if strings.TrimSpace(a.Server) == "" || strings.TrimSpace(a.Tool) == "" {
		return invalid("An MCP action needs a server and a tool.")
	}
	if found := namesOf(a).find(a.Command); len(found) > 0 {
		return invalid("{%s} would choose the server or the tool. Use it in the arguments only.", found[0].name)
	}
	if _, err := json.Marshal(a.Arguments); err != nil {
		return invalid("The arguments are not JSON: %v.", err)
	}
	return nil
}

// plainText reports whether text can be an argument and a JSON string without loss.
func plainText(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

func checkCommand(line string) error {
	switch {
	case strings.TrimSpace(line) == "":
		return invalid("An action needs a command.")
	case len(line) > maxCommand:
		return api.Errorf(api.CodeLimit, "The command is longer than the limit of %d KiB. Move the text into a file.", maxCommand>>10)
	case !plainText(line):
		return invalid("The command holds a NUL or bytes that are not UTF-8. Remove them.")
	}
	return nil
}

// UsesCard reports whether the action has a {card.…} placeholder.
func UsesCard(a api.Action) bool {
	a = Normalize(a)
	t, err := compile(a)
	return err == nil && slices.ContainsFunc(t.used(), func(name string) bool { return slices.Contains(cardNames, name) })
}
