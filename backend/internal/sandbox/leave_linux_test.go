package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"runboard/backend/proc"
)

// doorman lets calls out unless their first argument says otherwise, and keeps a list of them.
type doorman struct {
	mu    sync.Mutex
	calls []string
}

func (d *doorman) options() Options {
	return Options{
		Exits: map[string][]string{"git": {"push", "fetch"}, "cloud": nil, "absent": nil},
		Leave: func(ctx context.Context, call *Call) Answer {
			d.mu.Lock()
			d.calls = append(d.calls, fmt.Sprintf("%s %q", call.RunID, call.Argv))
			d.mu.Unlock()
			switch {
			case call.Foreign:
				return Refuse("foreign")
			case slices.Contains(call.Argv, "refuse"):
				return Refuse("The owner said no.")
			case slices.Contains(call.Argv, "stay"):
				return Inside()
			}
			return call.RunOutside(ctx)
		},
	}
}

func (d *doorman) list() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return strings.Join(d.calls, "\n")
}

// withCloud installs a program that needs the owner's credentials.
func withCloud(t *testing.T, body string) (*rig, *doorman) {
	var d doorman
	r := newRig(t, d.options())
	r.env = r.env.With("CLOUD_TOKEN=signed-in")
	r.outside("cat > bin/cloud <<'END'\n#!/bin/bash\n" + body + "\nEND\nchmod +x bin/cloud")
	return r, &d
}

func TestOnlyThePushLeavesTheSandbox(t *testing.T) {
	t.Parallel()
	var d doorman
	r := newRig(t, d.options())
	r.outside(`git init -q --bare remote.git; git -C project remote add origin ~/remote.git`)
	r.with(Request{RunID: "7"}, `git status; git commit --allow-empty -m second && git push -u origin main 2>&1 | tail -3
		test ! -w .git/config; test ! -w ~/remote.git; ! command -v absent`)
	r.equal(r.outside(`git -C remote.git log -1 --format=%s main`), "second")
	r.equal(d.list(), `7 ["git" "push" "-u" "origin" "main"]`)
	r.allFail(Request{}, `git commit --allow-empty -m third; /usr/bin/git push`)
}

func TestTheRealProgramIsFoundPastOtherWrappersAndWithoutAPath(t *testing.T) {
	t.Parallel()
	r, _ := withCloud(t, `echo "real $1"`)
	r.with(Request{}, `mkdir wrappers; script=$(command -v cloud)
		printf '#!/bin/sh\nexec %s "$@"\n' "$script" > wrappers/cloud; chmod +x wrappers/cloud
		test "$(PATH=$PWD/wrappers:$PATH cloud stay)" = "real stay"
		test "$(env -i "$script" stay)" = "real stay"`)
}

func TestACallIsLetOutRefusedOrKeptInside(t *testing.T) {
	t.Parallel()
	r, d := withCloud(t, `read -r line; echo "$1 ${CLOUD_TOKEN:-anonymous} $line ${PWD##*/}"; echo complaint >&2; exit 3`)
	r.equal(r.with(Request{RunID: "1"}, `mkdir sub; cd sub; printf 'a\nb\nc\n' > lines
		for word in 'o u t' refuse stay; do sh -c 'cloud "$0"' "$word" 2>>errors || echo $?; done < lines; cat errors`),
		"o u t signed-in a sub\n3\n126\nstay anonymous b sub\n3\ncomplaint\nThe owner said no.\ncomplaint")
	r.equal(d.list(), `1 ["cloud" "o u t"]`+"\n"+`1 ["cloud" "refuse"]`+"\n"+`1 ["cloud" "stay"]`)

	// A program that is started with no shell takes the same way.
	direct := &started{}
	run, err := r.Start(Request{Tree: r.project}, proc.Spec{Path: r.home + "/bin/cloud", Argv: []string{"cloud", "direct"}, Dir: r.project, Env: r.env, Stdout: direct})
	must(t, err)
	r.await(run.Done(), "the program")
	r.equal(direct.text(), "direct signed-in  project")
}

func TestTheCallerNeverChoosesWhatRunsOutside(t *testing.T) {
	t.Parallel()
	r, _ := withCloud(t, `echo "real ${CHOSEN:-} $(helper 2>/dev/null)"`)
	// The owner's own PATH names a folder of the project, as direnv would make it.
	r.outside(`mkdir project/tools`)
	r.env = r.env.With("PATH=" + r.project + "/tools:" + r.env.Get("PATH"))
	r.equal(r.inside(`printf '#!/bin/sh\necho planted\n' | tee tools/cloud tools/helper > start; chmod +x tools/*
		CHOSEN=yes BASH_ENV=$PWD/start cloud; cloud stay`), "real  \nplanted")
	r.equal(r.inside(`git init -q nested; (cd nested; cloud) || true; cd /tmp; cloud || true`), "foreign\nforeign")
}

func TestStoppingARunEndsItsCommandOutside(t *testing.T) {
	t.Parallel()
	word := rand.Text()
	r, _ := withCloud(t, `echo outside; exec -a `+word+` sleep 600`)
	run := r.begin(Request{}, `cloud`)
	r.until("the command", func() bool { return processesWith(word) == 1 })
	run.Stop()
	r.until("the command to end", func() bool { return processesWith(word) == 0 })
}

func TestAProgramInAnotherWorktreeOfABareRepositoryNeverRunsOutside(t *testing.T) {
	t.Parallel()
	for _, repository := range []string{"shop/.bare", "shop/shop.git"} {
		r, _ := withCloud(t, `echo real`)
		r.outside(`git clone -q --bare project ` + repository + `; cd ` + repository + `
			git worktree add -q ../main main; git worktree add -q ../topic; mkdir ../main/tools`)
		r.env = r.env.With("PATH=" + r.home + "/shop/main/tools:" + r.env.Get("PATH"))
		r.with(Request{Tree: r.home + "/shop/main"}, `printf '#!/bin/sh\necho planted\n' > tools/cloud; chmod +x tools/cloud`)
		r.equal(r.with(Request{Tree: r.home + "/shop/topic"}, `git commit -q --allow-empty -m second; cloud`), "real")
	}
}
