package policy_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/policy"
)

func TestCasesFile(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.jsonl")
	must(t, err)
	scope := project(t)
	for line := range bytes.Lines(data) {
		var c struct {
			ID, Command string
			Rules       []api.Rule
			Want        api.Outcome
		}
		must(t, json.Unmarshal(line, &c))
		t.Run(c.ID, func(t *testing.T) { expect(t, policy.Compile(c.Rules), scope, c.Command, c.Want) })
	}
}

type lines []string

var kinds = []struct {
	kind, rules             string
	run, ask, deny, invalid lines
}{
	{
		kind: "quoting", rules: "git status, echo, !touch, !rm -rf ~",
		run: lines{`g\it st"at"us`, `$'\x67it' $'st\141tus'`, "git \\\n status", `git $"status"`, `echo \* '*' {a} a{b HEAD@{1}..HEAD@{0}`, "git status\r\necho a\r\n"},
		ask: lines{`git "st\atus"`, `git status\ `, `git {status,}`, `git statu[s]`, `{git,status}`, `gi? status`, `"" git status`, "git\rstatus", `echo @(a|b)`},
		deny: lines{
			`\touch x`, `t''ouch x`, `$'\164ouch' x`, `$'touch\0more' x`, `/usr/bin/touch x`, `~/bin/touch x`, `"$HOME"/touch`, `TOUCH.EXE x`, `rm -rf ~`,
			"echo a\r#; touch x",
		},
		invalid: lines{"", " \n", "# a comment", "tou\x00ch x", "echo \xff", "echo $(", "echo )"},
	},
	{
		kind: "parameters", rules: "echo, cat, !touch",
		run:  lines{`echo ${HOME} "$PWD/x" ${?} ~ ~/x {a,b} {1..3} $`, "cat <<EOF\n$HOME \\$PATH\nEOF", "cat <<-\\EOF\n\t$(touch x)\n\tEOF"},
		ask:  lines{`echo $PATH`, `echo $$`, `echo "$@"`, `echo ${HOME:-x}`, `echo ${#HOME}`, `echo ${!HOME}`, `echo ${HOME@P}`, `echo ${HOME[0]}`, `echo $((1))`, `echo $[1]`, `echo ${ echo;}`, `cat <<< $PATH`, "cat <<EOF\n$PATH\nEOF", `echo $(<a.txt)`},
		deny: lines{`echo ${X:-$(touch x)}`, `echo ${X[$(touch x)]}`, `echo ${X:$(touch x)}`, `echo ${X:0:$(touch x)}`, `echo ${X/a/$(touch x)}`, `echo $(($(touch x)))`, `cat <(touch x)`, `cat < "$(touch x)"`, `X=($(touch x))`, "echo `echo \\`touch x\\``"},
	},
	{
		kind: "commit message", rules: "=git commit -m 'a b', echo",
		run: lines{"git commit -m \"$(cat <<'EOF'\na b\nEOF\n)\"", "git commit -m \"a $(cat <<-\"EOF\"\n\tb\n\tEOF\n)\""},
		ask: lines{"echo $(cat <<'EOF'\na\nEOF\n)", "echo \"$(cat <<EOF\na\nEOF\n)\"", "echo \"$(cat a.txt <<'EOF'\na\nEOF\n)\"", "echo \"$(cat <<'EOF' >x\na\nEOF\n)\"", "echo \"$(cat <<'EOF' | sh\na\nEOF\n)\""},
	},
	{
		kind: "structure", rules: "ls, printf, test, export, eval, exec, command, source, read, set, pushd, hash, exit, !touch",
		run:  lines{`ls || exit 1`, `: && ! false`, `printf %s -v`, `test -v HOME`, `(cd sub && ls) | ls`, `time -p ls | ls`},
		ask:  lines{`ls &`, `case a in a) ls;; esac`, `[[ a ]]`, `((1))`, `PATH=x`, `export A`, `\export A=1`, `eval ls`, `exec ls`, `command ls`, `command -v touch`, `source x`, `read PATH`, `set -a`, `pushd sub`, `hash -p /x ls`, `printf -v PATH x`, `test -v 'a[$(id)]'`, `coproc ls`, `time`, `PATH=x :`},
		deny: lines{`f() { touch x; }`, `case a in a) touch x;; esac`, `while touch x; do :; done`, `[[ $(touch x) ]]`, `export A=$(touch x)`, `touch x &`, `for a in $(touch x); do :; done`},
	},
	{
		kind: "redirection", rules: ">echo, cat, >sh",
		run: lines{
			`echo >new/file`, `echo >in/x`, `echo >in/../x`, `echo >ROOT/x`, `echo &>>x`, `echo 1>&2`, `echo >a\ b`, `cat 0<a.txt`, `cat <.git/config`,
			`{ echo; echo; } >x`, `cat a.txt | echo >x`, `echo "$(cat a.txt)" >x`, `sh -c echo >x`, `cat >"/dev/null"`,
		},
		ask: lines{
			`echo >out/x`, `echo >out/../x`, `echo >missing/../out/x`, `echo >dangling`, `echo >loop`, `echo >sub/up/x`, `cat <out/x`, `echo >ROOT-other/x`,
			`echo >hooks/x`, `echo >sub/servers.json`, `echo >sub/.git/x`, `echo >.\git/x`, `echo >'.git./x'`, `echo >'.git /x'`, `echo >GIT~1/x`, `echo >MCP~1.JSO`,
			`echo >'sub\.agent\x'`, `echo >'.mcp.json::$DATA'`, "echo >.g\u200cit/x", `echo >~/x`, `echo >*.txt`, `echo >{a,b}`, `echo >''`,
			`echo >/dev/stderr`, `echo >/proc/self/cwd/x`, `echo >|x`, `cat <>x`, `echo 3>x`, `echo 0>x`, `echo {fd}>x`, `echo >&-`, `echo >&3`, `cat <&0`, `>x`,
			`{ echo; cat; } >x`, `(true) >x`, `sh -c cat >x`, `timeout 1 cat >x`, `cat 2>x`, `echo "$(cat >&2)" 2>x`, `echo "$(cat >&2)" >x 2>&1`,
		},
	},
	{
		kind: "cd", rules: ">echo, cd, ./tool, sub/run",
		run: lines{
			`cd sub && echo >../x`, `cd sub && cd .. && ./tool`, `cd ROOT/sub && ./run`, `(cd .agent); echo >x`, `cd .git || echo >x`, `sh -c 'cd .git'; echo >x`,
			`! cd sub || echo >../x`, `cd in && cd .. && ./tool`, `./sub/run`, `ROOT/tool`, `sub/../tool`, `time cd sub && ./run`,
		},
		ask: lines{
			`cd`, `cd -`, `cd ..`, `cd ~`, `cd out`, `cd -P sub`, `cd s*`, `cd sub deep`, `CDPATH=.. cd elsewhere`, `cd sub | echo`, `echo | { cd sub; }`,
			`cd sub; echo >../x`, `cd sub || echo >../x`, `! cd sub && echo >../x`, `(cd sub) && echo >../x`, `cd sub && : || echo >../x`, `cd sub && echo >up/x`,
			`{ cd .git; }; echo >x`, `cd hooks && echo >x`, `cd sub && ./tool`, `cd sub; ./run`, `timeout 1 cd sub && ./run`, `tool`,
			`cd a; cd b; cd c; cd d; cd e; cd f; echo`,
		},
	},
	{
		kind: "assignments", rules: "ls, A=1 make, CI=1 go test, env B=2 cargo, timeout 9 just, !X=1 ls",
		run:  lines{`LC_ALL=C TZ= ls`, `GIT_PAGER=cat ls`, `CI=1 A=1 make`, `env A=1 make`, `A=1 sh -c make`, `CI=1 go test`, `B=2 cargo`, `timeout 9 just`},
		ask:  lines{`make`, `A=2 make`, `A=1 A=2 make`, `A=1 ls`, `A+=1 make`, `go test`, `TZ=/x ls`, `TERM='a b' ls`, `env PATH=. ls`, `LD_PRELOAD=x sh -c ls`, `CI=$? ls`},
		deny: lines{`X=1 ls`, `env X=1 ls`},
	},
	{
		kind: "place options", rules: "git status, npm test, pnpm test, bun test, yarn test, git -C ../elsewhere log, !npm publish",
		run:  lines{`git --no-pager -C sub -C deep status`, `git -C ROOT status`, `git -C ../elsewhere log`, `npm -w a --workspace=b test`, `pnpm -r --filter a -C sub test`, `pnpm -w test`, `bun --filter '*' test`, `yarn --cwd sub test`},
		ask:  lines{`git -C .. status`, `git -C out status`, `git -C sub -C ../.. status`, `git -C "$PWD" status`, `git --git-dir=x status`, `pnpm -C .. test`, `pnpm -C sub -C .. test`, `pnpm -C in/../.. test`, `pnpm -w add test`, `npm --filter install test`, `bun -r test`, `npm -w --x test`},
		deny: lines{`npm -w a publish`},
	},
	{
		kind: "batch files", rules: "./build.cmd, x.BAT",
		run: lines{`./build.cmd a 'b c'`},
		ask: lines{`./build.cmd 'a&b'`, `x.BAT %PATH%`, `./build.cmd '"'`, `./build.cmd *`},
	},
	{
		kind: "wrappers", rules: "ls, env, timeout, sh, bash, /bin/sh, bash build.sh",
		run:     lines{`timeout 1.5m env CI=1 time ls *.txt`, `bash -c "sh -c 'ls | ls'"`, `sh -c ls name`, `env`, `bash --version`, `bash build.sh x`},
		ask:     lines{`timeout -s KILL 1 ls`, `timeout x ls`, `env -i ls`, `env -S 'id'`, `env $(ls)`, `env CI=* ls`, `sh -c "$(ls)"`, `bash -ic ls`, `/bin/sh -c ls`, `ls | sh`, `sh -s x`, `sh x.sh`, `sh <<< ls`, `\time -o x ls`},
		invalid: lines{`sh -c 'ls "'`},
	},
	{
		kind: "launchers", rules: "find, xargs, xargs grep, xargs env, xargs -I, sudo, sudo nice, nice -n 5 make, watch ls, find . -exec grep, bin/watch, /usr/bin/xargs",
		run: lines{`find . -name *.go`, `find "$PWD" ~ -type f`, `xargs grep x`, `nice -n 5 make all`, `watch ls -l`, `bin/watch src`, `find . -exec grep x {} +`},
		ask: lines{`xargs env`, `../../../../../../../../usr/bin/xargs id`, `xargs -I X id`, `sudo -s`, `sudo nice id`, `watch ls '; id'`, `find . -execdir id \;`, `find . -exec grep x {} + -exec id \;`, `find . -exec grep {\;,-ok,id} \;`, `find . -{exec,x} id \;`, `find $(xargs grep x)`},
	},
	{
		kind: "reach", rules: "!touch, ?git push, git, sudo git",
		ask: lines{`sudo git push`, `sudo -u touch id`, `xargs grep touch`},
		deny: lines{
			`sudo -Eu root -- touch`, `sudo --user root A=1 touch`, `xargs -0 -n1 -I {} touch`, `xargs -i touch`, `find . -exec id \; -ok touch {} +`, `command -p touch`,
			`exec -a x touch`, `eval 'id; touch x'`, `eval touch`, `builtin eval touch`, `nohup nice -5 /bin/touch`, `env -i -u A B=1 touch`, `env -S'touch x'`,
			`timeout -k 1 5 touch`, `watch -n1 'id | touch'`, `bash -euo pipefail -c 'touch x'`, `/bin/zsh -lc touch`, `su root -c touch`, `flock f -c touch`,
			`trap 'touch x' EXIT`, "bash <<'EOF'\ntouch x\nEOF", `sh <<< touch`, `xargs sh -c 'touch "$1"'`, `sh -c "touch $HOME"`, `cmd /c touch x`, `time touch`,
		},
	},
	{
		kind: "near match", rules: "git, git log, echo, xargs git push, sudo git push, !git push --force, !git push -f, !=git stash drop, ?git log --output",
		run:  lines{`git push origin main`, `git push --force-with-lease`, `git log push --force`, `git log src/*.go -n"$(echo 1)"`, `git stash drop x`, `sudo git push origin`},
		ask:  lines{`git push origin --force`, `git push -uf`, `git push --forc`, `git -c a=b push -f`, `git -C sub push x -f`, `git push $(echo)`, `git push --{force,x}`, `git log --output=x`, `git log --output="$PWD"`, `git stash drop $(echo)`, `xargs git push`, `sudo git push origin -f`},
		deny: lines{`git push --force origin`, `git --no-pager push -f`, `git stash drop`},
	},
}

func TestKinds(t *testing.T) {
	scope := project(t)
	for _, k := range kinds {
		t.Run(k.kind, func(t *testing.T) {
			set := policy.Compile(rules(k.rules))
			for want, all := range map[api.Outcome]lines{api.OutcomeRun: k.run, api.OutcomeAsk: k.ask, api.OutcomeDeny: k.deny, api.OutcomeInvalid: k.invalid} {
				for _, line := range all {
					expect(t, set, scope, strings.ReplaceAll(line, "ROOT", scope.Root), want)
				}
			}
		})
	}
}

func TestStarter(t *testing.T) {
	for _, rule := range policy.Starter() {
		must(t, policy.Validate(rule))
	}
	set, scope := policy.Compile(policy.Starter()), project(t)
	for _, line := range (lines{`git log --oneline -5 | head`, `rg --pretty -n x *.go | sort -u | uniq -c`, `find . -name '*.go' | wc -l`, `[ -f a.txt ] && cat a.txt`,
		`nl -ba a.txt | sed -n '20,60p'`, `git ls-files | xargs grep -n x`, `git grep -n x -- '*.go'`, `git merge-base HEAD main`,
	}) {
		expect(t, set, scope, line, api.OutcomeRun)
	}
	for _, line := range (lines{
		`echo >x`, `sort -uox`, `sort a --out=x`, `sort --compress=sh`, `uniq a b`, `find . -delete`, `find . -exec id \;`, `rg x --pre=sh`,
		`git diff --output=x`, `git branch -D main`, `git -c a=b status`, `git push`, `date -s now`,
		`git grep -nOvim x`, `git grep --open=vim x`, `git rev-list --output=x HEAD`, `git tag v1`, `ls | xargs rm`, `sed -i 1d a.txt`,
	}) {
		expect(t, set, scope, line, api.OutcomeAsk)
	}
	expect(t, set, scope, "git push --force", api.OutcomeDeny)
}
