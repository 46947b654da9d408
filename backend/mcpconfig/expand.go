package mcpconfig

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
)

// The fields that hold text.
const (
	fieldCommand      = "command"
	fieldArgument     = "argument"
	fieldCwd          = "cwd"
	fieldEnv          = "env"
	fieldEnvFile      = "envFile"
	fieldURL          = "URL"
	fieldHeader       = "header"
	fieldHelper       = "headersHelper"
	fieldClientID     = "client id"
	fieldClientSecret = "client secret"
)

// place is where in a spec a text stands.
type place struct {
	field string
	// name is the variable or header, or the option before an argument.
	name string
}

// rewrite copies a spec, with every text in it passed through change.
func rewrite(spec api.ServerSpec, change func(at place, text string) string) api.ServerSpec {
	pairs := func(field string, old map[string]string) (fresh map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(old)) {
			put(&fresh, name, change(place{field, name}, old[name]))
		}
		return fresh
	}
	spec.Command = change(place{field: fieldCommand}, spec.Command)
	spec.Args = slices.Clone(spec.Args)
	option := ""
	for i, arg := range spec.Args {
		spec.Args[i] = change(place{fieldArgument, option}, arg)
		if option = arg; !strings.HasPrefix(arg, "-") || strings.Contains(arg, "=") {
			option = ""
		}
	}
	spec.Cwd = change(place{field: fieldCwd}, spec.Cwd)
	spec.Env = pairs(fieldEnv, spec.Env)
	spec.EnvFile = change(place{field: fieldEnvFile}, spec.EnvFile)
	spec.URL = change(place{field: fieldURL}, spec.URL)
	spec.Headers = pairs(fieldHeader, spec.Headers)
	spec.HeadersHelper = change(place{field: fieldHelper}, spec.HeadersHelper)
	if spec.OAuth != nil {
		oauth := *spec.OAuth
		oauth.ClientID = change(place{field: fieldClientID}, oauth.ClientID)
		oauth.ClientSecret = change(place{fieldClientSecret, "CLIENT_SECRET"}, oauth.ClientSecret)
		spec.OAuth = &oauth
	}
	return spec
}

func (r *resolver) expand(at place, text string) string {
	if at.field == fieldHelper {
		return text // its shell expands it, so that no value is ever read as code
	}
	references := bracedReference
	if r.entry.source.bareVariables {
		references = bareReference
		if r.OS == "windows" && at.field == fieldEnv {
			references = percentReference
		}
	}
	home, rest := r.cutHome(at, text)
	return home + references.ReplaceAllStringFunc(rest, func(reference string) string {
		if path, ok := r.pathVariable(reference); ok {
			r.PerTree = r.PerTree || strings.HasPrefix(reference, "${workspace") && at.field != fieldEnvFile
			return path
		}
		value, source := r.value(at, reference)
		if source == api.SecretMissing {
			return reference
		}
		return value
	})
}

func (r *resolver) expandPaths(at place, text string) string {
	home, rest := r.cutHome(at, text)
	return home + bracedReference.ReplaceAllStringFunc(rest, func(reference string) string {
		path, _ := r.pathVariable(reference)
		return cmp.Or(path, reference)
	})
}

func (r *resolver) cutHome(at place, text string) (home, rest string) {
	if at.field != fieldHeader && (text == "~" || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`)) {
		return r.Home, text[1:]
	}
	return "", text
}

func (r *resolver) pathVariable(reference string) (string, bool) {
	switch reference {
	case "${workspaceFolder}", "${workspaceRoot}":
		return r.Workspace, true
	case "${workspaceFolderBasename}":
		return filepath.Base(r.Workspace), true
	case "${userHome}":
		return r.Home, true
	case "${pathSeparator}", "${/}":
		return string(filepath.Separator), true
	}
	return "", false
}

func (r *resolver) value(at place, reference string) (string, api.SecretSource) {
	body := strings.Trim(r.entry.fromProjectRoot(reference), "$%")
	if strings.HasPrefix(body, "{") {
		body = body[1 : len(body)-1]
	}
	var value string
	var use api.SecretUse
	if id, ok := strings.CutPrefix(body, "input:"); ok {
		value, use = r.asked(id)
	} else if strings.HasPrefix(reference, "{{") {
		value, use = r.asked(strings.Trim(body, "{} "))
	} else if path, ok := strings.CutPrefix(body, "file:"); ok {
		text, err := r.read(r.filePath(path))
		if err != nil {
			r.warn("%s cannot be read, so it stays as written", reference)
			return "", api.SecretMissing
		}
		value, use = strings.TrimSpace(text), api.SecretUse{Name: path, Source: api.SecretFromFile}
		r.Hidden = append(r.Hidden, value)
	} else {
		name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(body, "env:"), ":-")
		use.Name = name
		if value, use.Source = r.lookUp(name); value == "" && hasFallback {
			value, use.Source = r.expand(at, fallback), api.SecretFromDefault
		} else if use.Source == api.SecretMissing {
			r.warn("%s is not set, so %s stays as written", name, reference)
		}
	}
	if slices.Contains([]string{fieldCommand, fieldArgument, fieldCwd, fieldURL}, at.field) {
		// Whether or not the keychain overrides them today, the files' values are what was accepted.
		if use.Source == api.SecretFromFile {
			r.steering = append(r.steering, value)
		} else if fallback := r.entry.inputs[use.Name].fallback; fallback != nil {
			r.steering = append(r.steering, *fallback)
		} else if fromFile, ok := r.fromFile[use.Name]; ok {
			r.steering = append(r.steering, fromFile)
		}
	}
	r.use(use, value)
	return value, use.Source
}

// filePath expands the path of a file reference. In opencode's, it may hold an {env:NAME}.
func (r *resolver) filePath(path string) string {
	return opencodeVariable.ReplaceAllStringFunc(r.expandPaths(place{}, path), func(reference string) string {
		return cmp.Or(r.env(reference[len("{env:"):len(reference)-1]), reference)
	})
}

// asked reads a secret that only the keychain, or its prompt's default, can give.
func (r *resolver) asked(name string) (string, api.SecretUse) {
	prompt := r.entry.inputs[name]
	use := api.SecretUse{Name: name, Source: api.SecretMissing, Description: prompt.description, Options: prompt.options}
	value, source, err := r.Secret(name)
	switch {
	case err != nil:
		r.Err = cmp.Or(r.Err, err)
	case source != "":
		use.Source = source
	case prompt.fallback != nil:
		value, use.Source = *prompt.fallback, api.SecretFromDefault
	default:
		r.Asks = appendNew(r.Asks, name)
		r.warn("the secret %s is not set", name)
	}
	return value, use
}
