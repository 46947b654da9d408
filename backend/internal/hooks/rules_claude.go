package hooks

import (
	"cmp"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

func claudeRules(p Place) (set RuleSet) {
	files := []string{filepath.Join(cmp.Or(p.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(p.Home, ".claude")), "settings.json")}
	for _, folder := range p.folders() {
		files = append(files, filepath.Join(folder, ".claude", "settings.json"), filepath.Join(folder, ".claude", "settings.local.json"))
	}
	for _, file := range files {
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
