package actions

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/textfile"
)

var (
	inputName  = lazyregexp.New(`^[\pL_][\pL\pN_-]*$`)
	numberText = lazyregexp.New(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	colorText  = lazyregexp.New(`^#([[:xdigit:]]{3,4}|[[:xdigit:]]{6}|[[:xdigit:]]{8})$`)
	inputKinds = []api.InputKind{api.InputText, api.InputNumber, api.InputChoice, api.InputColor, api.InputFile, api.InputFolder}
)

func validateInputs(inputs []api.Input) error {
	seen := map[string]bool{}
	for _, input := range inputs {
		switch {
		case !inputName.MatchString(input.Name):
			return invalid("%q cannot name an input. Start with a letter, and use letters, digits, _ and -.", input.Name)
		case seen[input.Name]:
			return invalid("Two inputs are named %q. Rename one.", input.Name)
		case !slices.Contains(inputKinds, input.Kind):
			return invalid("Input %q has the kind %q. Use text, number, choice, color, file or folder.", input.Name, input.Kind)
		case input.Kind == api.InputChoice && len(input.Options) == 0:
			return invalid("Input %q is a choice, so it needs options.", input.Name)
		}
		seen[input.Name] = true
		if input.Default != nil && *input.Default != "" {
			if err := checkValue(input, *input.Default); err != nil {
				return invalid("%v Change its default.", err)
			}
		}
	}
	return nil
}

// resolveInputs gives the checked value of every input that has one. Those in used must.
func resolveInputs(a api.Action, given map[string]string, used []string, root string) (map[string]string, error) {
	var declared []string
	for _, input := range a.Inputs {
		declared = append(declared, input.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if len(declared) == 0 {
			return nil, invalid("Action %q takes no inputs, but %q was given.", a.Name, name)
		}
		if !slices.Contains(declared, name) {
			return nil, invalid("Action %q has no input %q. Its inputs are: %s.", a.Name, name, strings.Join(declared, ", "))
		}
	}
	values := map[string]string{}
	for _, input := range a.Inputs {
		value, ok := valueOf(input, given)
		if !ok {
			if slices.Contains(used, input.Name) {
				return nil, invalid("Action %q needs a value for its input %q.", a.Name, input.Name)
			}
			continue
		}
		if err := checkValue(input, value); err != nil {
			return nil, err
		}
		if err := checkPlace(input, value, root); err != nil {
			return nil, err
		}
		values[input.Name] = value
	}
	return values, nil
}

// valueOf takes the given value or the default. An empty field is no value, where empty is not a possible one.
func valueOf(input api.Input, given map[string]string) (string, bool) {
	mayBeEmpty := input.Kind == api.InputText || input.Kind == api.InputChoice && slices.Contains(input.Options, "")
	value, ok := given[input.Name]
	if (!ok || value == "" && !mayBeEmpty) && input.Default != nil {
		value, ok = *input.Default, true
	}
	if input.Kind == api.InputNumber || input.Kind == api.InputColor {
		value = strings.TrimSpace(value)
	}
	return value, ok && (value != "" || mayBeEmpty)
}

func checkValue(input api.Input, value string) error {
	switch {
	case len(value) > maxCommand:
		return api.Errorf(api.CodeLimit, "Input %q is longer than the limit of %d KiB.", input.Name, maxCommand>>10)
	case !plainText(value):
		return invalid("Input %q holds a NUL or bytes that are not UTF-8.", input.Name)
	case input.Kind == api.InputNumber && !isNumber(value):
		return invalid("Input %q must be a number such as 3 or 0.5, not %.80q.", input.Name, value)
	case input.Kind == api.InputColor && !colorText.MatchString(value):
		return invalid("Input %q must be a color such as #3366ff, not %.80q.", input.Name, value)
	case input.Kind == api.InputChoice && !slices.Contains(input.Options, value):
		return invalid("Input %q must be one of %s, not %.80q.", input.Name, strings.Join(input.Options, ", "), value)
	}
	return nil
}

func isNumber(text string) bool {
	number, _ := strconv.ParseFloat(text, 64)
	return numberText.MatchString(text) && !math.IsInf(number, 0)
}

// checkPlace keeps a file or folder inside the project. It may not exist yet, as an action's output.
func checkPlace(input api.Input, value, root string) error {
	if input.Kind != api.InputFile && input.Kind != api.InputFolder {
		return nil
	}
	// Programs may read ~ and URLs as other places, and on Windows \x and C:x leave the folder.
	elsewhere := value == "~" || strings.HasPrefix(value, "~/") || strings.Contains(value, "://")
	if elsewhere || !filepath.IsAbs(value) && !filepath.IsLocal(value) || !textfile.Inside(root, value) {
		return invalid("Input %q must be inside the project, and %.200q is not.", input.Name, value)
	}
	path := value
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() != (input.Kind == api.InputFolder) {
		return invalid("Input %q must be a %s, and %q is not one.", input.Name, input.Kind, value)
	}
	return nil
}
