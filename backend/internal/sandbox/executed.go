package sandbox

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runboard/backend/internal/sandbox/gitguard"
	"runboard/backend/internal/sandbox/layout"
)

// executedPatterns match, in any folder, the files that a tool runs or obeys without being asked
// to: when a folder is entered or opened, an agent starts, or a commit is made. Build files
// such as package.json are left out, since changing them is the ordinary work.
var executedPatterns = strings.Fields(`
	.mcp.json opencode.json opencode.jsonc .aider.conf.yml crush.json .crush.json .agent/*.json
	.claude/settings*.json .claude/{hooks,commands,agents,skills,plugins}/** .codex/** .gemini/** .qwen/** .opencode/**
	.cursor/{mcp,hooks,environment,cli}.json .cursor/hooks/** .windsurf/hooks.json .kiro/{hooks,settings}/** .roo/mcp.json .continue/** .amazonq/**
	.vscode/{tasks,settings,launch,mcp}.json *.code-workspace .idea/** .run/*.xml .zed/** .devcontainer/** .devcontainer.json
	.exrc .vimrc .nvimrc .nvim.lua .lazy.lua .dir-locals.el .helix/**
	.envrc .envrc.* {.,}mise.toml {.,}mise.*.toml .config/mise.toml .config/mise/** .autoenv* .rvmrc .gdbinit .lldbinit
	.npmrc .yarnrc .yarnrc.yml .yarn/{plugins,releases}/** .pnpmfile.cjs .cargo/config .cargo/config.toml
	.husky/** .githooks/** .git-hooks/** .pre-commit-config.yaml {.,}lefthook{,-local}.{yml,yaml,toml,json} .lefthook/** .lintstagedrc*
	.gitmodules .gitconfig .lfsconfig .git .git/{config,config.worktree,commondir} .git/hooks/** *.git/config
	.github/{workflows,hooks}/** .gitlab-ci.yml`)

// ExecutedByOthers picks, from paths relative to a working tree, those that the owner's
// other tools would execute outside the sandbox. The owner should be told when a run changed one.
func ExecutedByOthers(tree string, changed []string) (picked []string) {
	if len(changed) == 0 {
		return nil
	}
	tree = layout.Real(tree)
	named := gitguard.Named(tree)
	for _, path := range changed {
		// Some file systems ignore case.
		lower, whole := strings.ToLower(filepath.ToSlash(path)), filepath.Join(tree, path)
		matches := func(pattern string) bool { return doublestar.MatchUnvalidated("**/"+pattern, lower) }
		isNamed := func(place string) bool { return place != "" && layout.Within(filepath.Clean(place), whole) }
		if slices.ContainsFunc(named, isNamed) || mayBeExecuted(lower) && slices.ContainsFunc(executedPatterns, matches) {
			picked = append(picked, path)
		}
	}
	return picked
}

// mayBeExecuted spares most of a large change the patterns. No tool looks for its settings in a dependency's folder.
func mayBeExecuted(path string) bool {
	if strings.Contains("/"+path, "/node_modules/") {
		return false
	}
	return strings.Contains("/"+path, "/.") || slices.Contains([]string{".json", ".jsonc", ".toml", ".yml", ".yaml", ".code-workspace", ""}, filepath.Ext(path))
}
