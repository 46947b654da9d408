package sandbox

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"runboard/backend/internal/sandbox/gitguard"
)

func TestACommitWithHooksWorksInALinkedWorktree(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	card := Request{Tree: r.worktree("card")}
	r.outside(`printf '#!/bin/sh\necho hook ran\n' > project/.git/hooks/pre-commit; chmod +x project/.git/hooks/pre-commit`)
	r.equal(r.with(card, `echo more >> README; git stash -q; git stash pop -q; git commit -qam second; git checkout -qb side; git gc -q`), "hook ran")
	r.equal(r.outside(`git -C project log --format=%s -1 card`), "second")
	r.allFail(card, `touch ~/project/README`)

	// With more packs than this limit, git would tidy up after the commit, and fail on the card's data.
	r.outside(`cd project; git config gc.autoPackLimit 1; git config gc.autoDetach false; git commit -q --allow-empty -m third -n; git repack -q`)
	r.equal(r.inside(`git commit -q --allow-empty -m fourth`), "hook ran")
}

func TestGitsHooksSettingsAndPointersAreReadOnly(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.outside(`git clone -q project library; cd project; git -c protocol.file.allow=always submodule -q add ~/library deps/lib
		touch shared.gitconfig; git config include.path ../shared.gitconfig
		mkdir scripts; rm -r .git/modules/deps/lib/hooks; ln -s ~/project/scripts .git/modules/deps/lib/hooks`)
	card, _ := r.worktree("card"), r.worktree("other")
	const listing = `find project ` + `-not -name index | sort`
	before := r.outside(listing)
	r.allFail(Request{}, `git config core.pager x`, `echo x >> .git/config`, `touch .git/hooks/pre-commit`, `mv .git/hooks .git/old`, `mv .git old`,
		`echo x > deps/lib/.git`, `mv deps moved`, `git -C deps/lib config core.pager x`, `mv .git/modules/deps .git/modules/x`, `rm .git/modules/deps/lib/hooks`,
		`echo x > .git/worktrees/card/commondir`, `mv .git/worktrees .git/x`, `echo x > shared.gitconfig`)
	r.allFail(Request{Tree: card}, `echo x > .git`, `rm .git`, `echo x > $(git rev-parse --git-dir)/commondir`, `touch ~/project/.git/worktrees/other/HEAD`)
	r.equal(r.outside(listing), before)
	r.inside(`cd deps/lib; git commit -q --allow-empty -m inner; cd ../..; git commit -qam outer`)
	scratch := t.TempDir() + "/own"
	r.inside(`git worktree add -q ` + scratch)
	r.inside(`git -C ` + scratch + ` commit -q --allow-empty -m own; git worktree remove ` + scratch)
}

func TestAConfigThatTheOwnerReplacesIsCoveredAgainForARunThatHasStarted(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	waiting := r.begin(Request{}, `echo ready; read -r; while test -w .git/config; do sleep 0.02; done; git config user.name`)
	r.untilPrinted(waiting, "ready")
	r.outside(`git -C project config user.name Renamed`)
	fmt.Fprintln(waiting.Stdin)
	r.await(waiting.Done(), "the config to be read-only")
	r.equal(waiting.text(), "ready\nRenamed")
}

func TestWhatARunPlantsForGitIsDisarmed(t *testing.T) {
	t.Parallel()
	const setting = `printf '[core]\n\tfsmonitor = touch ~/ran #\n'`
	for planted, script := range map[string]struct{ before, plant string }{
		".git/commondir":        {"", `cp -r .git copy; ` + setting + ` >> copy/config; echo ../copy > .git/commondir`},
		".git/config.worktree":  {`git config extensions.worktreeConfig true`, setting + ` > .git/config.worktree`},
		".git/hooks":            {`rm -r .git/hooks`, `mkdir h; printf '#!/bin/sh\ntouch ~/ran' > h/pre-commit; chmod +x h/*; mv h .git/hooks`},
		".git/config":           {`rm -rf .git`, `git init -q made; ` + setting + ` >> made/.git/config; mv made/.git .git`},
		"untracked/.git/config": {`git init -q owners; git -C owners config core.pager less`, `git clone -q . untracked; ` + setting + ` >> untracked/.git/config`},
		"nested/.git/config":    {"", `git clone -q . nested; ` + setting + ` >> nested/.git/config; git add nested`},
	} {
		t.Run(planted, func(t *testing.T) {
			t.Parallel()
			var mu sync.Mutex
			var found []string
			r := newRig(t, Options{Planted: func(tree string, finding gitguard.Finding) {
				mu.Lock()
				defer mu.Unlock()
				if relative, _ := filepath.Rel(tree, finding.Path); strings.HasPrefix(finding.RenamedTo, finding.Path) {
					found = append(found, relative)
				}
			}})
			r.outside(`cd project; ` + script.before)
			r.inside(script.plant)
			r.Sweep(r.project)
			r.outside(`cd project; git add untracked || true; git status; git commit --allow-empty -m owners; test ! -e ~/ran`)
			r.until("the owner to be told", func() bool {
				mu.Lock()
				defer mu.Unlock()
				return slices.Equal(found, []string{planted})
			})
		})
	}
}

func TestAPlainRepositoryThatARunMakesIsKeptAndThenProtected(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{Planted: func(_ string, finding gitguard.Finding) { t.Errorf("found %v", finding) }})
	r.outside(`rm -rf project/.git`)
	r.inside(`git init -q; git remote add origin https://git.example.com/repo; git add .; git commit -qm first`)
	r.equal(r.inside(`git remote`), "origin")
	r.allFail(Request{}, `git config core.pager x`)
}

func TestFilesThatOtherToolsExecuteArePickedOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.outside(`cd project; git config core.hooksPath tools/hooks; touch check.sh; ln -s ../../check.sh .git/hooks/pre-push`)
	executed := strings.Fields(`.envrc web/.envrc .claude/settings.local.json .VSCode/tasks.json .mcp.json .husky/pre-commit mise.toml
		.codex/config.toml tools/hooks/pre-commit check.sh vendor/x/.git/config .agent/actions.json app.code-workspace`)
	ordinary := strings.Fields(`main.go package.json .gitignore .agent/cards/1.md node_modules/x/.vscode/tasks.json tools/build.sh docs/envrc`)
	r.equal(fmt.Sprint(ExecutedByOthers(r.project, slices.Concat(ordinary, executed))), fmt.Sprint(executed))
}
