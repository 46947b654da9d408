package hooks

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

const (
	geminiShell = "run_shell_command"
	// maxPriority is the highest that a policy file may give. Lists in the settings count as higher still.
	maxPriority = 999
)

// geminiPolicy is a rule of a policy file. The fields of type any hold a text or a list of them.
type geminiPolicy struct {
	ToolName, CommandPrefix     any
	CommandRegex, ArgsPattern   string
	Decision, McpName, Subagent string
	Priority                    int
	Modes                       []string
}

func geminiRules(p Place) (set RuleSet) {
	folder := filepath.Join(cmp.Or(p.Getenv("GEMINI_CLI_HOME"), p.Home), ".gemini")
	for _, name := range filesIn(filepath.Join(folder, "policies"), ".toml") {
		var policies struct{ Rule []geminiPolicy }
		file, err := textfile.Read(name, jsonfile.MaxSize)
		if err != nil || filepath.Base(name) == "runboard.toml" || toml.Unmarshal([]byte(file.Text), &policies) != nil {
			continue
		}
		for _, policy := range policies.Rule {
			set = append(set, policy.rules(name)...)
		}
	}
	folders := []string{folder}
	for _, project := range p.folders() {
		folders = append(folders, filepath.Join(project, ".gemini"))
	}
	for _, folder := range folders {
		set = append(set, geminiSettingsRules(filepath.Join(folder, "settings.json"))...)
	}
	set = denialsFirst(set)
	slices.SortStableFunc(set, func(a, b Rule) int { return b.priority - a.priority })
	return set
}

func (policy geminiPolicy) rules(file string) (set RuleSet) {
	tools := textsOf(policy.ToolName)
	aboutShell := slices.Contains(tools, geminiShell) || slices.Contains(tools, "*") || tools == nil && (policy.CommandPrefix != nil || policy.CommandRegex != "")
	decision := map[string]api.Decision{"allow": api.DecisionAllow, "deny": api.DecisionDeny, "ask_user": api.DecisionAsk}[policy.Decision]
	if !aboutShell || policy.McpName != "" || decision == "" {
		return nil
	}
	rule := Rule{Decision: decision, Text: geminiShell, File: file, priority: policy.Priority}
	if policy.Subagent != "" || len(policy.Modes) > 0 && !slices.Contains(policy.Modes, "default") {
		rule.Lost = "It is for one mode or sub-agent, and the hook is not told which is at work."
	}
	for _, prefix := range textsOf(policy.CommandPrefix) {
		rule.Text, rule.matches = prefix, prefixMatcher(prefix)
		set = append(set, rule)
	}
	if set != nil {
		return set
	}
	expression := policy.ArgsPattern
	if policy.CommandRegex != "" {
		expression = `\x00"command":"(?:` + policy.CommandRegex + ")"
	}
	if expression != "" {
		compiled, err := regexp.Compile(expression)
		if err != nil {
			return nil // Gemini CLI skips it too.
		}
		rule.Text = cmp.Or(policy.CommandRegex, policy.ArgsPattern)
		// Gemini CLI matches against the tool's arguments as JSON, with a NUL on both sides of each.
		rule.matches = func(words []string) bool {
			command, _ := api.Marshal(strings.Join(words, " "))
			return compiled.MatchString("{\x00\"command\":" + string(command) + "\x00}")
		}
	}
	return RuleSet{rule}
}

// geminiSettingsRules reads the older lists, whose entries look like run_shell_command(git push).
func geminiSettingsRules(file string) (set RuleSet) {
	doc, err := jsonfile.Load(file)
	if err != nil {
		return nil
	}
	tools := doc.Root().Get("tools")
	for list, decision := range map[string]api.Decision{"exclude": api.DecisionDeny, "confirmationRequired": api.DecisionAsk} {
		for _, item := range tools.Get(list).Items() {
			tool, prefix, _ := strings.Cut(strings.TrimSuffix(item.Text(), ")"), "(")
			if tool == geminiShell || tool == "ShellTool" {
				set = append(set, Rule{Decision: decision, Text: item.Text(), File: file, matches: prefixMatcher(prefix), priority: maxPriority + 1})
			}
		}
	}
	if tools.Get("core").Exists() {
		set = append(set, Rule{Decision: api.DecisionDeny, Text: "tools.core", File: file,
			Lost: "If it limits the shell to some commands, Gemini CLI refuses every rewritten line."})
	}
	return set
}

func prefixMatcher(prefix string) func([]string) bool {
	if prefix == "" {
		return nil
	}
	return func(words []string) bool {
		return strings.HasPrefix(strings.Join(words, " ")+" ", strings.TrimSpace(prefix)+" ")
	}
}

func textsOf(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsOf(item)...)
		}
	}
	return texts
}

// GeminiPriority is the lowest at which allowing the rewritten line outweighs the owner's policies
// about every command. The hook applies those itself, so Gemini CLI need not ask a second time.
func GeminiPriority(place Place) int {
	priority := 1
	for _, rule := range geminiRules(place) {
		if rule.matches == nil && rule.Lost == "" && rule.priority <= maxPriority {
			priority = max(priority, rule.priority+1)
		}
	}
	return min(priority, maxPriority)
}
