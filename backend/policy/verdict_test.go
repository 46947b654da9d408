package policy_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/policy"
)

func TestOffer(t *testing.T) {
	scope := project(t)
	for line, want := range map[string]string{
		`git status -s && head -3 a.txt | head`: "git status, head",
		`CI=1 npm run build -- --watch`:         "npm run build",
		`git -C sub stash pop`:                  "git stash pop",
		`A='x y' timeout 5 go test ./...`:       "'A=x y' go test",
		`npx vitest run`:                        "npx vitest run",
		`cd sub && ./run "it's"`:                "./sub/run",
		`echo a; echo b >x`:                     ">echo",
		`ls >x`:                                 ">ls",
		`sh -c 'touch x'`:                       "touch",
		`sed -n 1,9p a.txt | sed -n '2p'`:       "=sed -n N,Mp",
		`rm -rf x`:                              "=rm -rf x",
		`curl x`:                                "=curl x",
		`git`:                                   "=git",
		`git -c a=b log`:                        "git -c a=b log",
		`git rm x`:                              "=git rm x",
		`npm run`:                               "=npm run",
		`pnpm dlx -y x`:                         "=pnpm dlx -y x",
		`uv run python3.12 x.py`:                "uv run python3.12 x.py",
		`docker exec box id`:                    "=docker exec box id",
		`python3 x.py`:                          "python3 x.py",
		`sudo ls`:                               "=sudo ls",
		`rm *.tmp`:                              "",
		`git push`:                              "",
		`cat a.txt &`:                           "",
		`cat >../x`:                             "",
		`cat x | sh`:                            "",
	} {
		got := expect(t, policy.Compile(rules("ls, ?git push")), scope, line, api.OutcomeAsk)
		if !slices.Equal(got.Offer, rules(want)) || got.Private {
			t.Errorf("%s: offered %+v, private %v; want %s", line, got.Offer, got.Private, want)
		}
	}
	if got := policy.Compile(nil).Decide("API_TOKEN=abc make deploy", scope); !got.Private {
		t.Errorf("an offer with a token is not private: %+v", got.Offer)
	}
}

func TestExplanation(t *testing.T) {
	scope := project(t)
	got := policy.Compile(rules("echo")).Decide(`echo "é $(uname -a)" | sh -c 'nope'`, scope)
	want := []api.Segment{{Text: `echo "é $(`}, {Text: "uname -a", Marked: true}, {Text: `)" | `}, {Text: `sh -c 'nope'`, Marked: true}}
	programs := []api.Program{{Name: "uname", Path: filepath.Join(scope.Root, "../bin/uname")}, {Name: "nope"}}
	if !slices.Equal(got.Segments, want) || !slices.Equal(got.Programs, programs) || got.Reason != "`uname -a` is not covered by any rule." {
		t.Errorf("got %+v", got.Verdict)
	}
	got = policy.Compile(rules("!rm")).Decide("ls; rm x", scope)
	if got.Reason != "`rm x` is refused by the deny rule `rm`." || !slices.Equal(got.Used, rules("!rm")) {
		t.Errorf("got %+v", got)
	}
}

func TestTheRedirectionThatAsksIsMarked(t *testing.T) {
	scope, set := project(t), policy.Compile(rules("ls, sort, >echo"))
	for line, want := range map[string]lines{
		`ls | sort > o.txt`:         {"sort", "> o.txt"},
		`{ ls; echo; } >a 2>b`:      {"ls", ">a 2>b"},
		`true >a`:                   {"true", ">a"},
		`sh -c 'ls >a'; echo`:       {`sh -c 'ls >a'`},
		`echo >a; nope 2>/dev/null`: {"nope"},
	} {
		var marked lines
		for _, segment := range expect(t, set, scope, line, api.OutcomeAsk).Segments {
			if segment.Marked {
				marked = append(marked, segment.Text)
			}
		}
		if !slices.Equal(marked, want) {
			t.Errorf("%s: marked %q", line, marked)
		}
	}
}

func TestReadingLinesWithSed(t *testing.T) {
	scope, set := project(t), policy.Compile(rules("=sed -n N,Mp, ls, !sed -n 1p .env"))
	for want, all := range map[api.Outcome]lines{
		api.OutcomeRun: {`sed -n '1,80p' a.txt b.txt`, `ls | sed -n 5p`, `sed -n '1,+3p; 9,$p' a.txt`},
		api.OutcomeAsk: {
			`sed -n '1e touch x' a.txt`, `sed -n '1p;w x' a.txt`, "sed -n '1p\nw x'", `sed -n 1p -i a.txt`, `sed -n 1p a.txt -e 'e id'`, `sed -n 1p *`,
			`sed -n 1p $(ls)`, `sed -n N,Mp -e 'e id'`, `sed -i 1p a.txt`, `sed -n /x/p`, `sed -n 1p a.txt >b.txt`, `./sed -n 1p`, `A=1 sed -n 1p`,
			`sed -n 1p a.txt .env`,
		},
		api.OutcomeDeny: {`sed -n 1p .env`},
	} {
		for _, line := range all {
			expect(t, set, scope, line, want)
		}
	}
	expect(t, policy.Compile(rules("ls")), scope, "sed -n 1p a.txt", api.OutcomeAsk)
}

func TestUsedSparesOnceRules(t *testing.T) {
	got := policy.Compile(rules("1git status, git, 1ls, 1cat, cat, id")).Decide("git status; ls; ls sub; cat", project(t))
	if !slices.Equal(got.Used, rules("git, 1ls, cat")) {
		t.Errorf("used %+v", got.Used)
	}
}

func TestDirect(t *testing.T) {
	scope, set := project(t), policy.Compile(rules("ls, tool, ./tool, echo"))
	for line, want := range map[string]*policy.Direct{
		`CI=1 ls 'a b' \*;`: {Path: filepath.Join(scope.Root, "../bin/ls"), Argv: []string{"ls", "a b", "*"}, Env: []string{"CI=1"}},
		`./tool`:            {Path: filepath.Join(scope.Root, "tool"), Argv: []string{"./tool"}},
		`tool`:              {Argv: []string{"tool"}},
		`ls *`:              nil, `! ls`: nil, `ls 2>&1`: nil, `ls; ls`: nil, `(ls)`: nil, `time ls`: nil, `sh -c ls`: nil, `true`: nil,
		`echo "$(ls)"`: nil, `echo is not on this PATH`: nil,
	} {
		if got := expect(t, set, scope, line, api.OutcomeRun).Direct; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	scope, set := project(t), policy.Compile(rules(">echo, ./tool, !touch"))
	nest := func(open, end string, depth int) string {
		return strings.Repeat(open, depth) + "echo" + strings.Repeat(end, depth)
	}
	for open, end := range map[string]string{"( ": " )", "{ ": "; }", `echo "$(`: `)"`, "env ": "", "time ": ""} {
		expect(t, set, scope, nest(open, end, 50), api.OutcomeRun)
		expect(t, set, scope, nest(open, end, 51), api.OutcomeInvalid)
	}
	fill := func(unit string) string { return strings.Repeat(unit, (policy.MaxLineBytes-40)/len(unit)) }
	for _, line := range []string{
		fill("("), fill("$("), fill("{ "), fill("${a:-"), fill("if "), fill("eval "), fill("sudo "), fill("f() "), fill("find -exec "),
		"[[ " + fill("! "), "((" + fill("1+") + "1))",
	} {
		if got := expect(t, set, scope, line, api.OutcomeInvalid); !strings.Contains(got.Reason, "limit of 50") {
			t.Errorf("%.20s: %s", line, got.Reason)
		}
	}
	if got := expect(t, set, scope, "echo "+strings.Repeat("a", policy.MaxLineBytes), api.OutcomeInvalid); !strings.Contains(got.Reason, "128 KiB") {
		t.Error(got.Reason)
	}
	for _, line := range []string{fill(":&&") + ":", fill(":|") + ":", "echo " + fill("{a,b}"), "echo '" + fill("(") + "'"} {
		expect(t, set, scope, line, api.OutcomeRun)
	}
	for _, line := range []string{fill("cd a;"), fill("echo>x;"), fill("A=1 ") + "echo", fill("x;")} {
		expect(t, set, scope, line, api.OutcomeAsk)
	}
}

func TestValidate(t *testing.T) {
	for pattern, cause := range map[string]string{" ": "no program", "A=1": "no program", "echo 'a": "never closes", "a && b": "unquoted `&`", "a\x00": "NUL"} {
		if err := policy.Validate(api.Rule{Pattern: pattern}); !api.IsCode(err, api.CodeInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v", pattern, err)
		}
	}
	odd := api.Rule{Pattern: "ls", Decision: "Deny"}
	if policy.Validate(odd) == nil {
		t.Error("an unknown decision is valid")
	}
	expect(t, policy.Compile(append(rules("ls"), odd)), project(t), "ls", api.OutcomeAsk)
}

func TestPrograms(t *testing.T) {
	got := policy.Programs(`cd a && CI=1 timeout 5 go vet $(git ls-files) | xargs ./x; go test; $EDITOR`)
	if !slices.Equal(got, []string{"git", "go", "xargs", "./x"}) {
		t.Errorf("got %q", got)
	}
}

func TestLooksSecret(t *testing.T) {
	for want, texts := range map[bool]lines{
		true: {
			"DB_PASSWORD=x make", "deploy --api-key abc", `curl -H 'Authorization: Basic eA=='`, "psql postgres://me:pw@localhost/db", "curl -u me:pw x",
			"mysql -uroot -pabc", `x '{"password":"a"}'`, "x ghp_" + strings.Repeat("a", 36), "x " + strings.Repeat("aB3", 10),
		},
		false: {"npm run build", "go test ./token/... -run TestSecretStoreKeepsEveryValue", "git show " + strings.Repeat("a1", 20), "curl http://localhost:3000/a", "mkdir -p x"},
	} {
		for _, text := range texts {
			if policy.LooksSecret(text) != want {
				t.Errorf("%s: want %v", text, want)
			}
		}
	}
}

func TestRunEnv(t *testing.T) {
	got := policy.RunEnv([]string{
		"PATH=.:/a::bin:/b", "BASH_ENV=x", "CDPATH=x", "BASH_FUNC_ls%%=() { id; }", "PAGER=less", "KEPT=1",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_VALUE_0=me",
	})
	for _, want := range (lines{"PATH=/a:/b", "KEPT=1", "PAGER=cat", "GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_KEY_1=safe.bareRepository", "GIT_CONFIG_VALUE_1=explicit"}) {
		if !slices.Contains(got, want) {
			t.Errorf("%s is missing", want)
		}
	}
	for _, gone := range (lines{"BASH_", "CDPATH", "PAGER=less", "PATH=.", "COUNT=1"}) {
		if strings.Contains(strings.Join(got, "\n"), gone) {
			t.Errorf("%s is still there", gone)
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	scope := project(b)
	for _, count := range []int{20, 2000} {
		all := rules("uname, git, head")
		for i := range count / 2 {
			all = append(all, rules(fmt.Sprintf("tool%d run, !git verb%d --force", i, i))...)
		}
		set := policy.Compile(all)
		for name, line := range map[string]string{"direct": "uname", "compound": "cd sub && git log -5 2>&1 | head", "longest": strings.Repeat("uname;", policy.MaxLineBytes/6)} {
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if got := set.Decide(line, scope); got.Verdict.Verdict != api.OutcomeRun {
						b.Fatal(got.Reason)
					}
				}
			})
		}
	}
}

func TestANarrowAllowRuleDoesNotHideANearMiss(t *testing.T) {
	scope := project(t)
	set := policy.Compile(rules("git push origin, git push -u, git push fork --force, git log, !git push --force, !git push -f, !git push origin main, !git diff"))
	for want, all := range map[api.Outcome]lines{
		api.OutcomeRun: {"git push origin", "git push origin topic", "git push -u origin topic", "git push fork --force topic", "git log -1 --grep diff"},
		api.OutcomeAsk: {
			"git push origin --force", "git push origin topic -uf", "git -C sub push origin --forc", "git push origin $(git log)", "git push -u origin main",
		},
	} {
		for _, line := range all {
			expect(t, set, scope, line, want)
		}
	}
}
