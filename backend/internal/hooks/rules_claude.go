package hooks

import (
	"cmp"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// claudeFiles gives Claude Code's settings files, each before those that override it.
func claudeFiles(p Place) []string {
	files := []string{filepath.Join(cmp.Or(p.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(p.Home, ".claude")), "settings.json")}
	for _, folder := range p.folders() {
		files = append(files, filepath.Join(folder, ".claude", "settings.json"), filepath.Join(folder, ".claude", "settings.local.json"))
	}
	return files
}

// ClaudeRunsHooks is false if Claude Code's settings turn all hooks off.
func ClaudeRunsHooks(p Place) bool {
	runs := true
	for _, file := range claudeFiles(p) {
		if doc, err := jsonfile.Load(file); err == nil && doc.Root().Get("disableAllHooks").Exists() {
			runs = doc.Root().Get("disableAllHooks").Raw() != "true"
		}
	}
	return runs
}

func claudeRules(p Place) (set RuleSet) {
	for _, file := range claudeFiles(p) {
		doc, err := jsonfile.Load(file)
		if err != nil {
			continue
		}
		for _, decision := range []api.Decision{api.DecisionDeny, api.DecisionAsk} {
			for _, item := range doc.Root().Get("permissions").Get(string(decision)).Items() {
				if rule, aboutShell := claudeRule(Rule{Decision: decision, Text: item.Text(), File: file}); aboutShell {
					set = append(set, rule)
				}
			}
		}
	}
	return denialsFirst(set)
}

func claudeRule(rule Rule) (_ Rule, aboutShell bool) {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule.Text, ")"), "(")
	switch {
	case (tool == "Read" || tool == "Edit") && pattern != "":
		rule.Lost = "It still holds for Claude Code's file tools, but not for commands such as cat."
	case tool != "Bash":
		return rule, false
	case (pattern == "" || pattern == "*") && rule.Decision == api.DecisionAsk:
		rule.Lost = "It also matches the rewritten line, so Claude Code asks before Runboard does. Remove it to be asked once."
	case pattern != "":
		if prefix, isPrefix := strings.CutSuffix(pattern, ":*"); isPrefix {
			pattern = prefix + " *"
		}
		rule.matches = globMatcher(strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(pattern), false)
	}
	return rule, true
}
