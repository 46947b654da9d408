package hooks

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// opencodeRules reads the files in the order in which opencode merges them. There the last match decides.
func opencodeRules(p Place) (set RuleSet) {
	user := filepath.Join(cmp.Or(p.Getenv("XDG_CONFIG_HOME"), filepath.Join(p.Home, ".config")), "opencode")
	files := []string{filepath.Join(user, "config.json")}
	add := func(folder string) {
		files = append(files, filepath.Join(folder, "opencode.json"), filepath.Join(folder, "opencode.jsonc"))
	}
	add(user)
	files = append(files, p.Getenv("OPENCODE_CONFIG"))
	for _, folder := range p.folders() {
		add(folder)
		add(filepath.Join(folder, ".opencode"))
	}
	add(filepath.Join(p.Home, ".opencode"))
	if folder := p.Getenv("OPENCODE_CONFIG_DIR"); folder != "" {
		add(folder)
	}
	for _, file := range files {
		if doc, err := jsonfile.Load(file); err == nil {
			set = append(set, opencodeSettingsRules(file, doc.Root())...)
		}
	}
	if doc, err := jsonfile.Parse(p.Getenv("OPENCODE_CONFIG_CONTENT")); err == nil {
		set = append(set, opencodeSettingsRules("OPENCODE_CONFIG_CONTENT", doc.Root())...)
	}
	if doc, err := jsonfile.Parse(cmp.Or(p.Getenv(OwnersOpencodePermission), p.Getenv("OPENCODE_PERMISSION"))); err == nil {
		set = append(set, permissionRules("OPENCODE_PERMISSION", doc.Root())...)
	}
	slices.Reverse(set)
	return set
}

// OwnersOpencodePermission stands in for OPENCODE_PERMISSION where Runboard has set that variable itself.
const OwnersOpencodePermission = "RUNBOARD_OPENCODE_PERMISSION"

func opencodeSettingsRules(file string, settings jsonfile.Node) RuleSet {
	set := permissionRules(file, settings.Get("permission"))
	for _, agent := range settings.Get("agent").Members() {
		for _, rule := range permissionRules(file, agent.Value.Get("permission")) {
			if rule.matches != nil {
				rule.Lost = "It is for the agent “" + agent.Key + "” alone, and the plugin is not told which is at work."
				set = append(set, rule)
			}
		}
	}
	return set
}

func permissionRules(file string, permission jsonfile.Node) (set RuleSet) {
	add := func(pattern string, value jsonfile.Node) {
		if value.Kind() == jsonfile.String {
			set = append(set, Rule{Decision: api.Decision(value.Text()), Text: pattern, File: file, matches: globMatcher(pattern, true)})
		}
	}
	add("*", permission)
	for _, tool := range permission.Members() {
		if covers, _ := path.Match(tool.Key, "bash"); !covers {
			continue
		}
		add("*", tool.Value)
		for _, rule := range tool.Value.Members() {
			add(rule.Key, rule.Value)
		}
	}
	return set
}
