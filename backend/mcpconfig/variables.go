package mcpconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/textfile"
)

const (
	maxValueFile = 1 << 20
	secretName   = `[A-Za-z_][\w.-]*`
	opencodeEnv  = `\{env:[^{}]+\}`
	opencodeFile = `\{file:(?:[^{}\s]|` + opencodeEnv + `)(?:[^{}]|` + opencodeEnv + `)*\}`
	braced       = `\$\{(?:[^{}]|\$\{[^{}]*\})+\}|` + opencodeEnv + `|` + opencodeFile + `|\{\{ *` + secretName + ` *\}\}`
	bare         = `\$[A-Za-z_]\w*`
)

var (
	bracedReference  = lazyregexp.New(braced)
	bareReference    = lazyregexp.New(braced + `|` + bare)
	percentReference = lazyregexp.New(braced + `|` + bare + `|%[A-Za-z_]\w*%`)
	opencodeVariable = lazyregexp.New(opencodeEnv)
	shellVariable    = lazyregexp.New(`\$\{?([A-Za-z_]\w*)`)
)

// Variables supplies the values of an entry's references.
type Variables struct {
	Places
	// Workspace is the working tree that ${workspaceFolder} names.
	Workspace string
	// Secret reads the keychain. The source is empty if it has no such secret.
	Secret func(name string) (value string, source api.SecretSource, err error)
}

// Resolved is an entry with its variables expanded. Never log it.
type Resolved struct {
	// Spec has in Env all that the entry gives its process, or its headers helper.
	Spec api.ServerSpec
	// Words are the command split up, for when it is no program as a whole.
	Words    []string
	Uses     []api.SecretUse
	Warnings []string
	// Asks are the missing secrets that the server cannot start without.
	Asks []string
	// Err is set when a secret that it needs cannot be read.
	Err error
	// Hidden are the values to mask in output.
	Hidden []string
	// Files were read for values.
	Files []string
	// PerTree is set when the entry depends on the working tree.
	PerTree bool
	// Digest covers what would be started or contacted and what it would be
	// given, and is the same whatever the keychain and the environment hold.
	Digest string
}

type resolver struct {
	Resolved
	Variables
	entry    Entry
	fromFile map[string]string
	// steering is what other files add to what is started, contacted or passed on.
	steering []string
}

// Resolve expands each reference once. One that has no value stays as it is written.
func (e Entry) Resolve(variables Variables) Resolved {
	r := &resolver{Variables: variables, entry: e}
	passed := r.readEnvFiles()
	r.Spec = rewrite(e.Spec, r.expand)
	if e.Spec.Transport == api.TransportStdio {
		for _, word := range SplitCommand(e.Spec.Command) {
			r.Words = append(r.Words, r.expand(place{field: fieldCommand}, word))
		}
		if len(r.Words) == 1 && r.Words[0] == r.Spec.Command {
			r.Words = SplitCommand(r.Spec.Command)
		}
		maps.Copy(passed, r.Spec.Env)
		r.Spec.Env = passed
	}
	forwarded := slices.Clone(e.Spec.ForwardEnv)
	for _, match := range shellVariable.FindAllStringSubmatch(e.Spec.HeadersHelper, -1) {
		forwarded = append(forwarded, match[1])
	}
	for _, name := range forwarded {
		if value, source := r.lookUp(name); source != api.SecretMissing {
			r.use(api.SecretUse{Name: name, Source: source}, value)
			put(&r.Spec.Env, name, value)
		}
	}
	r.Hidden = append(r.Hidden, Tokens(r.Spec)...)

	covered := e.Spec
	covered.Disabled, covered.TimeoutMS, covered.StartupTimeoutMS, covered.AllowedTools, covered.DisallowedTools = false, 0, 0, nil, nil
	text, _ := api.Marshal([]any{e.Name, covered, e.source.bareVariables, e.source.variablesFile, r.steering})
	r.Digest = fmt.Sprintf("%x", sha256.Sum256(text))
	return r.Resolved
}

// Shown is the spec with its tokens masked, and only its path variables expanded.
func (e Entry) Shown(places Places) api.ServerSpec {
	r := &resolver{Variables: Variables{Places: places, Workspace: places.Root}}
	return rewrite(Redact(e.Spec), r.expandPaths)
}

// readEnvFiles gives the variables that the entry's own env file passes on.
// Such files are rarely committed, so every working tree uses the project's.
func (r *resolver) readEnvFiles() map[string]string {
	passed := map[string]string{}
	r.fromFile = map[string]string{}
	main := &resolver{Variables: r.Variables, entry: r.entry}
	main.Workspace = r.Root
	named := main.expand(place{field: fieldEnvFile}, r.entry.Spec.EnvFile)
	for _, name := range []string{r.entry.source.variablesFile, named} {
		if name == "" {
			continue
		}
		text, err := r.read(name)
		if err != nil {
			if name == named {
				r.warn("its env file %s cannot be read", r.entry.Spec.EnvFile)
			}
			continue
		}
		values, remarks := parseEnvFile(text)
		shown := name
		if name == named {
			shown = r.entry.Spec.EnvFile
		}
		for _, remark := range remarks {
			r.warn("in its env file %s, %s", shown, remark)
		}
		maps.Copy(r.fromFile, values)
		if name == named && r.entry.Spec.Transport == api.TransportStdio {
			passed = values
		}
	}
	for _, name := range slices.Sorted(maps.Keys(passed)) {
		r.use(api.SecretUse{Name: name, Source: api.SecretFromEnvFile}, passed[name])
		r.steering = append(r.steering, name)
	}
	return passed
}

func (r *resolver) read(name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.Root, name)
	}
	r.Files = appendNew(r.Files, filepath.Clean(name))
	file, err := textfile.Read(name, maxValueFile)
	if err != nil {
		return "", err
	}
	return file.Text, nil
}

func (r *resolver) warn(format string, args ...any) {
	r.Warnings = appendNew(r.Warnings, fmt.Sprintf("Server %q: %s.", r.entry.Name, fmt.Sprintf(format, args...)))
}

func (r *resolver) use(use api.SecretUse, value string) {
	if !slices.ContainsFunc(r.Uses, func(known api.SecretUse) bool { return known.Name == use.Name && known.Source == use.Source }) {
		r.Uses = append(r.Uses, use)
	}
	fromKeychain := use.Source == api.SecretFromKeychain || use.Source == api.SecretFromProject
	if value != "" && (fromKeychain || use.Source != api.SecretFromDefault && sensitive(use.Name) && couldBeToken(value)) {
		r.Hidden = append(r.Hidden, value)
	}
}

// lookUp tries the keychain, the env file and the login shell. A keychain that
// cannot be read is an error only when neither of the others has the name.
func (r *resolver) lookUp(name string) (string, api.SecretSource) {
	value, source, err := r.Secret(name)
	if err == nil && source != "" {
		return value, source
	}
	if value, ok := r.fromFile[name]; ok {
		return value, api.SecretFromEnvFile
	}
	if value, ok := r.Getenv(name); ok {
		return value, api.SecretFromEnvironment
	}
	r.Err = cmp.Or(r.Err, err)
	return "", api.SecretMissing
}

// fromProjectRoot rewrites opencode's {file:path}, whose path starts at the folder
// of the config file, so that it starts at the project's root like every other.
// Any other reference is returned as it is.
func (e Entry) fromProjectRoot(reference string) string {
	path, isFile := strings.CutPrefix(strings.TrimSuffix(reference, "}"), "{file:")
	if !isFile || e.source.dialect != opencode || filepath.IsAbs(path) || strings.IndexAny(path, "~{") == 0 {
		return reference
	}
	return "{file:" + filepath.ToSlash(filepath.Join(filepath.Dir(e.Origin.File), path)) + "}"
}

// portable spells an entry's variables as Runboard's own lists need them.
func (e Entry) portable(spec api.ServerSpec) api.ServerSpec {
	if spec.EnvFile == "" {
		spec.EnvFile = e.source.variablesFile
	}
	if e.source.dialect == opencode {
		return rewrite(spec, func(_ place, text string) string {
			return bracedReference.ReplaceAllStringFunc(text, e.fromProjectRoot)
		})
	}
	if !e.source.bareVariables {
		return spec
	}
	return rewrite(spec, func(at place, text string) string {
		return bareReference.ReplaceAllStringFunc(text, func(reference string) string {
			if at.field == fieldHelper || strings.Contains(reference, "{") {
				return reference
			}
			return "${" + reference[1:] + "}"
		})
	})
}
