package policy_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/policy"
)

// way sums a departure up as inside, out, ask, whole or whole-ask.
func way(departure policy.Departure) string {
	asks := departure.Verdict.Verdict != api.OutcomeRun
	switch {
	case len(departure.Exits) == 0:
		return "inside"
	case departure.Whole && asks:
		return "whole-ask"
	case departure.Whole:
		return "whole"
	case asks:
		return "ask"
	}
	return "out"
}

func TestWhatLeavesTheSandbox(t *testing.T) {
	scope := project(t)
	bin := filepath.Join(scope.Root, "../bin")
	writeProgram(t, filepath.Join(bin, "git"))
	set := policy.Compile(append(policy.Starter(), api.Rule{Pattern: "git push"}, api.Rule{Pattern: "./tool", Outside: true}))
	for want, all := range map[string]lines{
		"inside": {
			`git commit -m push`, `git stash push`, `git remote -v`, `git log --grep fetch`, `echo gh pr merge`, `npm run publish`, `gh --version`,
			`./scripts/docker ps`, `git clone https://example.com/a`, `cat <<'EOF'` + "\ngit push\nEOF",
		},
		"out": {
			`gh pr view 1 | head`, `git -C sub fetch origin main:main`, `for n in 1 2; do gh issue view $n; done`, `x=$(gh api repos/a/b --jq .env)`,
			`gh api graphql -f query='query { viewer { login } }'`, `gh api -X GET search/issues -f q=a`, `timeout 9 git fetch`, `ls | xargs -n1 gh pr view`,
			bin + `/git fetch && rm -r sub`, `gh auth status`, `export UNRELATED=1; git fetch`, `gh pr list -R a/b`,
		},
		"ask": {
			`git commit -m x && git push 2>&1 | tail -3`, `gh pr merge 1`, `docker ps`, `ssh box id`, `npm publish`, `pnpm --filter a publish`, `kubectl get pods`,
			`bash -lc 'git push'`, `nice git push`, `f() { git push; }`, `eval 'git push'`, `git remote update`, `git clone me@example.com:a`,
			`gh auth token`, `gh auth status -t`, `gh auth status --show-token`, `gh pr view --json id --jq env.GH_TOKEN`, `gh pr view -q'$ENV'`, `gh api user -q env`,
			`gh api -X DELETE a`, `gh api a -f b=c`, `gh api a --input f`, `gh api -X GET a -F b=@.env`, `gh api graphql -f query='mutation { a }'`, `gh api -XPOST a`,
			`gh api https://example.com/a`, `gh api a -H 'X-HTTP-Method-Override: DELETE'`, `gh pr view -R example.com/a/b`,
			`git fetch --upload-pack=id`, `git fetch --upl=id`, `git -c core.sshCommand=id fetch`, `git fetch https://example.com/a`, `git fetch ./sub`, `git fetch sub/x`,
			`git fetch --depth 1 example.com:a`, `cd .. && git fetch`, `GIT_SSH_COMMAND=id git fetch`, `export GH_HOST=example.com; gh pr view`,
		},
		"whole":     {`./tool deploy`, `cd sub && ../tool 2>&1`},
		"whole-ask": {`sudo docker ps`, `npx wrangler deploy`, `/opt/other/git push`, `./tool; cat a.txt`},
	} {
		for _, line := range all {
			if departure := set.DecideOutside(line, scope); way(departure) != want {
				t.Errorf("%s: got %s, want %s (%s)", line, way(departure), want, departure.Reason)
			}
		}
	}
	if got := set.DecideOutside("timeout 9 "+bin+"/git push; echo "+bin+"/git push", scope).Line; got != "timeout 9 git push; echo "+bin+"/git push" {
		t.Errorf("the line to run is %s", got)
	}
	expect(t, set, scope, "gh auth status --show-token", api.OutcomeAsk)
}

func TestAlwaysLetsOutOneKindOfAct(t *testing.T) {
	scope := project(t)
	for _, c := range []struct{ allowed, runs, asks string }{
		{"git commit -m x && git push -u origin a | tail", "git push", "git push https://example.com/a"},
		{"gh pr create --fill", "gh pr create -t x", "gh pr merge"},
		{"gh auth token", "gh auth token", "gh auth token -h x"},
		{"docker compose up -d", "docker compose up web", "docker run x"},
		{"AWS_PROFILE=test aws s3 ls", "AWS_PROFILE=test aws s3 ls a", "aws s3 ls"},
	} {
		offer := policy.Compile(nil).DecideOutside(c.allowed, scope).Offer
		set := policy.Compile(offer)
		if len(offer) != 1 || way(set.DecideOutside(c.runs, scope)) != "out" || way(set.DecideOutside(c.asks, scope)) != "ask" {
			t.Errorf("%s: offered %+v", c.allowed, offer)
		}
	}
}

func TestAnAnswerCoversOnlyWhatTheLineShowed(t *testing.T) {
	scope, set := project(t), policy.Compile(policy.Starter())
	for _, c := range []struct {
		line, reached, env string
		shown              bool
	}{
		{"git push origin a", "git push origin a", "", true},
		{"git push origin a", "git push origin b", "", false},
		{"git push origin $(cat a.txt)", "git push origin b", "", true},
		{"git push origin $(cat a.txt)", "git push origin --force", "", false},
		{"gh pr view $x", "gh pr merge 1", "", false},
		{"gh auth $x", "gh auth token", "", false},
		{"aws s3 ls", "aws s3 ls", "AWS_PROFILE=live", false},
		{"AWS_PROFILE=$p aws s3 ls", "aws s3 ls", "AWS_PROFILE=live", true},
	} {
		call := policy.Call{Argv: strings.Fields(c.reached), Dir: scope.Root, Assigns: strings.Fields(c.env + " LD_PRELOAD=x OTHER=1")}
		got := set.DecideExit(call, scope, set.DecideOutside(c.line, scope).Exits)
		if !got.Leaves || got.Shown != c.shown || !slices.Equal(got.Assigns, strings.Fields(c.env)) {
			t.Errorf("%s, reaching %s: %+v", c.line, c.reached, got)
		}
	}
}

func writeProgram(t *testing.T, path string) { must(t, os.WriteFile(path, nil, 0o755)) }
