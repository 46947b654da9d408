package policy

import (
	"strings"

	"runboard/backend/api"
)

// readOnlyTools start no program and write no file, whatever their arguments.
const readOnlyTools = "ls cat head tail wc grep echo printf pwd cut tr nl tac cmp comm diff jq stat du df " +
	"basename dirname realpath readlink which uname whoami id seq sleep test [ type sha256sum md5sum shasum od column paste fold rev ps pgrep uuidgen"

// Starter gives the rules that a new project is offered: commands that only read, everyday work
// with git and files, ask rules for the options that would make those do more, and a few guard rails.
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
	add(api.DecisionAllow, true, "uniq", "uniq -c", "uniq -d", "date", "base64 -d", linesPattern, substitutePattern, awkPattern)
	add(api.DecisionAllow, true, "mkdir"+projectFiles, "rmdir"+projectFiles, "cp"+projectFiles, "mv"+projectFiles)
	add(api.DecisionAllow, false, "xargs grep", "xargs wc", "command -v")
	allowExcept("sort", "-o", "--output", "--compress-program")
	allowExcept("find", "-delete", "-fls", "-fprint", "-fprint0", "-fprintf")
	allowExcept("rg", "--pre", "--hostname-bin")

	add(api.DecisionAllow, false, "git status", "git rev-parse", "git ls-files", "git ls-tree", "git merge-base",
		"git describe", "git check-ignore", "git worktree list", "git remote get-url", "git show-ref", "git for-each-ref",
		"git branch --contains", "git branch --merged", "git tag --list")
	add(api.DecisionAllow, true, "git branch", "git branch -a", "git branch -vv", "git branch --list", "git branch --show-current",
		"git remote -v", "git stash list", "git tag")
	allowExcept("git grep", "-O", "--open-files-in-pager")
	for _, pattern := range []string{"git diff", "git log", "git show", "git blame", "git shortlog", "git rev-list"} {
		allowExcept(pattern, "--output")
	}

	// Everyday git that loses no work.
	add(api.DecisionAllow, false, "git add", "git commit", "git checkout -b", "git switch -c", "git mv", "git rm --cached",
		"git stash push", "git stash pop", "git stash apply")
	add(api.DecisionAllow, true, "git stash")

	// Reading from the project's remotes and from GitHub, which takes the owner's credentials.
	firstOutside := len(rules)
	add(api.DecisionAllow, false, "git fetch", "git ls-remote", "gh auth status", "gh repo view", "gh search",
		"gh pr view", "gh pr list", "gh pr diff", "gh pr checks", "gh pr status", "gh issue view", "gh issue list",
		"gh run view", "gh run list", "gh run watch", "gh workflow view", "gh workflow list", "gh release view", "gh release list", "gh label list")
	add(api.DecisionAllow, true, apiReadPattern)
	for i := firstOutside; i < len(rules); i++ {
		rules[i].Outside = true
	}

	add(api.DecisionAsk, false, "git reset --hard", "git clean")
	add(api.DecisionDeny, false, "git push --force", "git push -f", "rm -rf /", "rm -rf ~")
	return rules
}
