package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/policy"
)

func TestEverydayLines(t *testing.T) {
	scope := project(t)
	base := filepath.Dir(scope.Root)
	temp := filepath.Join(base, "temp")
	must(t, os.MkdirAll(filepath.Join(temp, "folder"), 0o755))
	must(t, os.Symlink(filepath.Join(base, "elsewhere/x"), filepath.Join(temp, "link")))
	must(t, os.Symlink(filepath.Join(scope.Root, "a.txt"), filepath.Join(temp, "back")))
	must(t, os.Symlink("../../elsewhere/x", filepath.Join(scope.Root, "sub/b.txt")))
	scope.Env = append(scope.Env, "TMPDIR="+temp, "token=secret")
	spell := strings.NewReplacer("ROOT", scope.Root, "TEMP", temp, "BASE", base)
	for _, k := range []struct {
		kind, rules    string
		run, ask, deny lines
	}{
		{
			kind: "loops and variables", rules: "wc, echo, ls, test, git log, ./tool, ?git log --output, !touch",
			run: lines{
				`for f in *.txt; do wc -l $f; done`, `n=$(ls | wc -l) && echo "count: $n"`, `ls | while IFS= read -r f; do echo "${f%.txt}"; done`,
				`if test -f a.txt; then ls; elif ls; then echo; else echo; fi`, `for d in a b; do (cd sub && ls); continue; done`,
				`set -euo pipefail; ls`, `for f in a; do git log "src/$f"; done`,
			},
			ask: lines{
				`for f in a; do rm $f; done`, `for f in $(id); do ls; done`, `for c in ls; do $c; done`, `for PATH in .; do ls; done`, `for f; do ls; done`,
				`for ((;;)); do ls; done`, `select f in a; do ls; done`, `for f in a; do cd sub; done`, `while ./tool; do cd sub; done`,
				`for f in a; do git log $f; done`, `for f in a; do echo >$f; done`, `for f in a; do echo; done >x`, `if ls; then cd sub; fi; ./tool`,
				`if ls; then ls; else id; fi`, `token=x; ls`, `false && token=x; echo $token`, `echo $other`, `IFS=/; ls`, `LD_PRELOAD=x; ls`, `a=(1)`, `a[0]=1`,
				`a=1; echo ${a@P}`, `a=token; echo ${!a}`, `a=1; echo ${a:=x}`, `a=1; echo ${a%$token}`, `read -a x`, `read 'a[$(id)]'`, `a=1 >x`, `set -a`, `set`,
			},
			deny: lines{`a=$(touch x)`, `if ls; then :; else touch x; fi`, `a=1; echo ${a%$(touch x)}`},
		},
		{
			kind: "export", rules: "ls, echo, export, export MODE=fast, export PATH=.",
			run: lines{`export MODE=fast && ls && echo $MODE`, `MODE=fast ls`, `export CI=1; ls`},
			ask: lines{
				`export MODE=slow; ls`, `export OTHER=1`, `export MODE=$(ls)`, `export`, `export -p`, `export PATH=.; ls`, `PATH=. ls`,
				`export MODE=fast; MODE=slow; ls`, `MODE=slow; export MODE`, `export MODE=fast; id`, `declare -x MODE=fast`,
			},
		},
		{
			kind: "scratch files", rules: "go build, cat",
			run: lines{`go build ./... > /tmp/build.out`, `go build &>>TEMP/log`, `cat <TEMP/log`},
			ask: lines{
				`id >TEMP/log`, `cat >TEMP/folder/x`, `cat >TEMP/folder`, `cat >TEMP/link`, `cat >TEMP/back`, `cat >TEMP/.profile`, `cat >TEMP/../x`,
				`cat >../temp/log`, `cat >ROOT/x`, `cat >TEMP/$(cat)`,
			},
		},
		{
			kind: "login shells", rules: "npm test, !touch, bash -lc 'nvm use'",
			run:  lines{`sh -lc 'npm test'`, `bash -l -c 'npm test && npm test'`, `bash -lc 'nvm use'`},
			ask:  lines{`sh -lc 'npm test; id'`, `sh -lc "npm test $HOME"`, `sh -ilc 'npm test'`},
			deny: lines{`sh -lc 'touch x'`},
		},
		{
			kind: "other folders", rules: "cd, cd BASE/elsewhere, cd ../bin, git log, >echo, ./tool",
			run: lines{`cd ../elsewhere && git log`, `cd ~/elsewhere && git log`, `cd BASE/bin && git log`},
			ask: lines{`cd ../elsewhere/inner`, `cd ..`, `cd ../elsewhere && id`, `cd ../elsewhere && echo >x`, `cd ../elsewhere && ./tool`, `cd ~/else*`},
		},
		{
			kind: "project files", rules: "=mv PROJECT_FILES, =cp PROJECT_FILES, =rm PROJECT_FILES, =mkdir PROJECT_FILES",
			run: lines{`mv a.txt sub/`, `cp -p a.txt ROOT/c.txt`, `rm -f a.txt b.txt`, `cd sub && mv c.txt ..`, `mkdir -p x/y`},
			ask: lines{
				`mv a.txt ..`, `mv a.txt out/`, `cp ../elsewhere/x .`, `cp a.txt .git/hooks/pre-commit`, `mv .agent x`, `cp a.txt hooks/x`, `cp b.txt sub`,
				`cp -r sub x`, `cp -t/etc a.txt`, `mv --target-directory=.. a.txt`, `rm -r sub`, `rm *.txt`, `rm ~/x`, `rm TEMP/back`, `rm .mcp.json`, `./mv a b`,
			},
		},
		{
			kind: "text filters", rules: "=sed s/OLD/NEW/, =awk PRINT_ONLY",
			run: lines{`sed 's/a/b/g'`, `sed -E 's|^[a-z ]+||; s#a\.b#\1#' a.txt`, `awk '{print $1}'`, `awk -F: 'NR>1 || /x/ {print $2}' a.txt`},
			ask: lines{
				`sed 's/a/b/e'`, `sed 's/a/b/w x'`, `sed 's/a/b/;e id'`, `sed 's/[/]/;s/w x/'`, `sed s/a/b/ -i a.txt`, `sed -i s/a/b/ a.txt`, `sed s/a/b/ *`,
				`awk 'BEGIN{system("id")}'`, `awk '{print > "x"}'`, `awk '{print | "sh"}'`, `awk '{getline x < "y"}'`, `awk -f x`, `awk 1 -i inplace`,
				`awk 'BEGIN{print ENVIRON["A"]}'`, `awk '@load "x"'`,
			},
		},
		{
			kind: "help", rules: "=acme COMMAND --help, =make COMMAND --help, command -v",
			run: lines{`acme --help`, `acme bucket delete --help`, `command -v go`},
			ask: lines{`acme bucket delete`, `acme delete -f --help`, `acme exec id --help`, `acme rm x --help`, `make deploy --help`, `command go`},
		},
	} {
		t.Run(k.kind, func(t *testing.T) {
			set := policy.Compile(rules(spell.Replace(k.rules)))
			for want, all := range map[api.Outcome]lines{api.OutcomeRun: k.run, api.OutcomeAsk: k.ask, api.OutcomeDeny: k.deny} {
				for _, line := range all {
					expect(t, set, scope, spell.Replace(line), want)
				}
			}
		})
	}
}

func TestAlwaysGeneralisesEverydayLines(t *testing.T) {
	scope := project(t)
	for _, c := range []struct{ allowed, runs, asks string }{
		{"export MODE=a && ./tool one", "export MODE=a && ./tool one 2", "export MODE=b && ./tool one"},
		{"cd ../elsewhere && git log", "cd ../elsewhere && git log -3", "cd .. && git log"},
		{"mv a.txt sub", "mv b.txt c.txt", "mv a.txt .."},
		{"rm a.txt", "rm a.txt", "rm b.txt"},
		{"gh api repos/a/b", "gh api repos/c/d --jq .name", "gh api -X DELETE repos/a/b"},
		{"acme list --help", "acme drop all --help", "acme drop all"},
		{"acme --json search one", "acme --json search two", "acme --json delete two"},
		{"for f in *; do wc $f; done", "wc -l a.txt", "for f in *; do id; done"},
	} {
		set := policy.Compile(policy.Compile(nil).Decide(c.allowed, scope).Offer)
		expect(t, set, scope, c.allowed, api.OutcomeRun)
		expect(t, set, scope, c.runs, api.OutcomeRun)
		expect(t, set, scope, c.asks, api.OutcomeAsk)
	}
}
