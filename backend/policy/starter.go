package policy

import (
	"strings"

	"runboard/backend/api"
)

// readOnlyTools start no program and write no file, whatever their arguments.
const readOnlyTools = "ls cat head tail wc grep echo printf pwd cut tr nl tac cmp comm diff jq stat du df " +
	"basename dirname realpath readlink which uname whoami id seq sleep test [ type sha256sum"

// Starter gives the rules that a new project is offered: commands that only read, ask rules for
// the options that would make them write or launch, and a few guard rails.
func Starter() []api.Rule {
	var rules []api.Rule
	add := func(decision api.Decision, exact bool, patterns ...string) {
		for _, pattern := range patterns {
			rules = append(rules, api.Rule{Pattern: pattern, Decision: decision, Exact: exact})
		}
	}
	allowExcept := func(pattern string, options ...string) {
		add(api.DecisionAllow, false, pattern)
		for _, option := range options {
			add(api.DecisionAsk, false, pattern+" "+option)
		}
	}
	add(api.DecisionAllow, false, strings.Fields(readOnlyTools)...)
	add(api.DecisionAllow, true, "uniq", "uniq -c", "uniq -d", "date", linesPattern)
	add(api.DecisionAllow, false, "xargs grep", "xargs wc")
	allowExcept("sort", "-o", "--output", "--compress-program")
	allowExcept("find", "-delete", "-fls", "-fprint", "-fprint0", "-fprintf")
	allowExcept("rg", "--pre", "--hostname-bin")

	add(api.DecisionAllow, false, "git status", "git rev-parse", "git ls-files", "git ls-tree", "git merge-base",
		"git describe", "git check-ignore", "git worktree list", "git remote get-url")
	add(api.DecisionAllow, true, "git branch", "git branch -a", "git branch -vv", "git branch --list", "git branch --show-current",
		"git remote -v", "git stash list", "git tag")
	allowExcept("git grep", "-O", "--open-files-in-pager")
	for _, pattern := range []string{"git diff", "git log", "git show", "git blame", "git shortlog", "git rev-list"} {
		allowExcept(pattern, "--output")
	}

	add(api.DecisionAsk, false, "git reset --hard", "git clean")
	add(api.DecisionDeny, false, "git push --force", "git push -f", "rm -rf /", "rm -rf ~")
	return rules
}
