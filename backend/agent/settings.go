package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/connect"
	"runboard/backend/jsonfile"
)

func (s Spec) environment() ([]string, error) {
	routed, err := s.routeVariables()
	if err != nil {
		return nil, err
	}
	env := slices.Concat(s.LoginEnv, []string{"PWD=" + s.Dir}, routed)
	if s.variable == "" || s.getenv(s.variable) != "" && !s.extendsVariable {
		return env, nil
	}
	value, err := s.value(s)
	return append(env, s.variable+"="+value), err
}

// ServerNames gives the name under which to forward each of Servers. That is its own,
// unless the agent would drop it because its settings have a server of that name.
func (s Spec) ServerNames() map[string]string {
	var own []string
	if s.ownServers != nil {
		own = s.ownServers(s)
	}
	names := map[string]string{}
	for _, server := range s.Servers {
		if names[server] != "" {
			continue
		}
		name := server
		for slices.Contains(own, name) || name != server && slices.Contains(s.Servers, name) {
			name += "_runboard"
		}
		names[server], own = name, append(own, name)
	}
	return names
}

func (s Spec) getenv(name string) string {
	for _, variable := range slices.Backward(s.LoginEnv) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

func (s Spec) home() string { return cmp.Or(s.getenv("HOME"), s.getenv("USERPROFILE")) }

// geminiTrust trusts the folder, since Gemini CLI otherwise connects no server. That also
// runs the hooks in its .gemini folder, so where there is one, the choice stays the owner's.
func geminiTrust(s Spec) (string, error) {
	if _, err := os.Lstat(filepath.Join(s.Dir, ".gemini")); err == nil && !connect.GeminiTrusts(connect.Site{Root: s.Project, Home: s.home(), Getenv: s.getenv}) {
		return "", api.Errorf(api.CodeRefused, "This project's .gemini folder can make Gemini CLI run programs, and Gemini CLI does not trust it yet. "+
			"Read it, then run `gemini` in the project and trust the folder, or run `runboard connect gemini`.")
	}
	return "true", nil
}

var opencodeFiles = []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"}

// opencodePermission makes its shell ask, which by default runs anything, and its edits too if the route wants that.
func opencodePermission(s Spec) (string, error) {
	permission := jsonfile.Fields{s.opencodeAsks("bash")}
	if s.Route.AskEdits {
		permission = append(permission, s.opencodeAsks("edit"))
	}
	text, err := json.Marshal(permission)
	return string(text), err
}

// opencodeAsks makes one tool ask. The variable overrides opencode's files, so it repeats whatever any of them denies.
func (s Spec) opencodeAsks(tool string) jsonfile.Field {
	var denied []string
	for _, settings := range s.opencodeSettings() {
		denied = append(denied, denialsOf(settings, tool)...)
	}
	if slices.Contains(denied, "*") {
		return jsonfile.Field{Key: tool, Value: "deny"}
	} else if denied == nil {
		return jsonfile.Field{Key: tool, Value: "ask"}
	}
	rules := jsonfile.Fields{{Key: "*", Value: "ask"}}
	for _, pattern := range slices.Compact(slices.Sorted(slices.Values(denied))) {
		rules = append(rules, jsonfile.Field{Key: pattern, Value: "deny"})
	}
	// The last rule that matches wins, and a key that its files have too would keep their order.
	return jsonfile.Field{Key: tool + "*", Value: rules}
}

// opencodeSettings leaves out a file that does not parse, with which opencode does not start.
func (s Spec) opencodeSettings() (all []jsonfile.Node) {
	user := filepath.Join(cmp.Or(s.getenv("XDG_CONFIG_HOME"), filepath.Join(s.home(), ".config")), "opencode")
	files := []string{filepath.Join(user, "config.json"), s.getenv("OPENCODE_CONFIG")}
	for _, dir := range []string{user, s.home(), cmp.Or(s.getenv("OPENCODE_CONFIG_DIR"), user), s.Dir} {
		for _, name := range opencodeFiles {
			files = append(files, filepath.Join(dir, name))
		}
	}
	for _, file := range files {
		if doc, err := jsonfile.Load(file); err == nil {
			all = append(all, doc.Root())
		}
	}
	if doc, err := jsonfile.Parse(s.getenv("OPENCODE_CONFIG_CONTENT")); err == nil {
		all = append(all, doc.Root())
	}
	return all
}

// denialsOf gives the patterns that one file denies to a tool.
func denialsOf(settings jsonfile.Node, name string) (patterns []string) {
	permission := settings.Get("permission")
	if permission.Text() == "deny" || settings.Get("tools").Get(name).Raw() == "false" {
		return []string{"*"}
	}
	for _, tool := range permission.Members() {
		if covers, _ := path.Match(tool.Key, name); !covers {
			continue
		}
		if tool.Value.Text() == "deny" {
			patterns = []string{"*"}
		} else if tool.Value.Kind() == jsonfile.String {
			patterns = nil
		}
		for _, rule := range tool.Value.Members() {
			if rule.Value.Text() == "deny" {
				patterns = append(patterns, rule.Key)
			}
		}
	}
	return patterns
}
