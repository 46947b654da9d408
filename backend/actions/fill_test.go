package actions

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"runboard/backend/api"
)

func withX(command string) api.Action {
	return api.Action{Name: "a", Command: command, Inputs: []api.Input{{Name: "x"}, {Name: "y", Default: new("")}}}
}

func TestUnsafePlaces(t *testing.T) {
	for line := range strings.SplitSeq(`{x} a
./bin/{x}
"$(echo {x})" a
$EMPTY {x}
eval {x}
e\val "{x}"
command eval {x}
builtin source {x}
. {x}
trap {x} EXIT
let {x}
read {x}
export A={x}
A={x}; p $A
A={x} eval '$A'
for f in {x}; do p $f; done
f() { eval "$1"; }; f {x}
echo $(( "{x}" ))
(( "{x}" ))
[[ {x} -eq 1 ]]
[ -v {x} ]
test {y} {x}
printf {x}
printf -v {x} %s a
p ${A:-{x}}
p "${A[{x}]}"
p $'{x}'
p $(echo {x})
p `+"`echo {x}`"+`
p <(echo {x})
p > {x}
p < {x}
p <<< {x}
p {x}>out
cat <<E⏎{x}⏎E
cat <<'E'⏎{x}⏎E
echo {x} | sh
echo {x} | tee f | xargs p
PATH={x} p
LD_PRELOAD={x} p
BASH_ENV="{x}" p
env NODE_OPTIONS={x} p
env {x}
env {x}=1 p
env A=1 {x}
env -S "p {x}"
sudo -u root {x}
sudo -s p {x}
timeout 5 {x}
timeout -s KILL 5 nice -n 1 {x}
xargs -I % {x}
npx {x}
uv run --with a {x}
pnpm exec {x}
find . -exec {x} ;
sh -c {x}
/bin/bash -lc "p {x}"
bash -o pipefail -c 'p {x}'
bash -c -e -- {x}
bash -ce {x}
bash -co pipefail {x}
bash -{x} a
docker run image sh -c "p {x}"
docker run image python -c "p('{x}')"
docker exec box node -e "p('{x}')"
python3.12 -u -c "print('{x}')"
python -m {x}
node -e {x}
node --eval={x}
node -r ./a.js -e {x}
node --title t -e {x}
perl -ne {x}
perl -e a -e {x}
ruby -e{x}
awk "/{x}/" f
sed -i s/a/{x}/ f
sed -i '' s/a/{x}/ f
psql db -c "select {x}"
ssh host p {x}
watch p {x}
git -c {x} status
pwsh -Command p {x}
cmd.exe /c p {x}
p '{x}`, "\n") {
		line = strings.ReplaceAll(line, "⏎", "\n")
		if err := Validate(withX(line)); !api.IsCode(err, api.CodeInvalid) {
			t.Errorf("%s: %v", line, err)
		}
	}
	for _, argv := range [][]string{{"{x}"}, {"sh", "-c", "p {x}"}, {"env", "{x}"}} {
		a := withX("")
		if a.Argv = argv; Validate(a) == nil {
			t.Errorf("%q is valid", argv)
		}
	}
}

func TestFilledLines(t *testing.T) {
	for line := range strings.SplitSeq(`go test -run ‹› ./...
cd ‹› && make
NAME=‹› p
env NAME=‹› p ‹›
timeout ‹› p ‹›
sudo -u root p ‹›
$HOME/bin/p ‹›
sh -c 'p "$1"' _ ‹›
python -u tool.py -c ‹›
python -m pytest -k ‹›
node --test ‹›
perl -ne print ‹›
awk -v n=‹› 1 ‹›
sed -n 1p ‹›
grep -c ‹› f | python -m json.tool
echo ‹› | grep . | wc -l
uv run pytest ‹›
npm run test -- ‹›
git commit -m ‹›
ssh ‹› uptime
printf '%s\n' ‹›
if [ -f ‹› ]; then p ‹›; else q ‹›; fi
for i in 1 2; do (p ‹›); done > out
p "$(basename ‹›)"
p ‹› ${x} "${x}" {a,b} {z} \{x} # {x}`, "\n") {
		filled, err := Fill(withX(strings.ReplaceAll(line, "‹›", "{x}")), map[string]string{"x": "a b"}, nil, "")
		if want := strings.ReplaceAll(line, "‹›", "'a b'"); err != nil || filled.Line != want || filled.Ask != "" {
			t.Errorf("%s: %+v, %v", line, filled, err)
		}
	}
	const untouched = "  eval  $(p {z}) \r\n"
	if filled, err := Fill(withX(untouched), nil, nil, ""); err != nil || filled.Line != untouched {
		t.Errorf("got %+v, %v", filled, err)
	}
}

func TestValueThatStartsAnOptionAsks(t *testing.T) {
	for line, asks := range map[string]bool{
		`p {x}`: true, `p "{x}"`: true, `p ''{x}.go`: true, `p {y}{x}`: true, `p "$A{x}"`: true, `p {,a}{x}`: true, `p {y}-rf`: true, "p \\\n{x}": true,
		`p --name={x}`: false, `p ./{x}`: false, `p "a {x}"`: false, `A={x} p`: false, `p {y} -a`: false,
	} {
		if filled, err := Fill(withX(line), map[string]string{"x": "-rf"}, nil, ""); err != nil || (filled.Ask != "") != asks {
			t.Errorf("%s: %+v, %v", line, filled, err)
		}
	}
	filled, _ := Fill(api.Action{Name: "a", Argv: []string{"p", "{card.title}"}}, nil, &CardValues{Title: "--force"}, "")
	if !strings.Contains(filled.Ask, "{card.title}") {
		t.Errorf("got %+v", filled)
	}
}

func TestTypedInputs(t *testing.T) {
	root := project(t, "[]")
	must(t, os.Symlink(t.TempDir(), filepath.Join(root, "out")))
	for kind, values := range map[api.InputKind][2][]string{
		api.InputText:   {{"", "a\nb"}, {"a\x00", "\xff", strings.Repeat("a", maxCommand+1), strings.Repeat("'", maxCommand/2)}},
		api.InputNumber: {{"3", "-0.5", "1e3"}, {"", "NaN", "0x1", "1,5", "1e999", "1;p"}},
		api.InputChoice: {{"a"}, {"A", ""}},
		api.InputColor:  {{"#3366ff", "#FFF"}, {"red", "#12", "#fff\nx"}},
		api.InputFile:   {{File, "new.txt", filepath.Join(root, File)}, {"", "../x", "/etc/hosts", "out/x", "out/../x", ".agent", "~/x"}},
		api.InputFolder: {{".", ".agent"}, {"..", "out", File}},
	} {
		a := api.Action{Name: "a", Command: "p {v}", Inputs: []api.Input{{Name: "v", Kind: kind, Options: []string{"a"}}}}
		for refused, list := range values {
			for _, value := range list {
				if _, err := Fill(a, map[string]string{"v": value}, nil, root); (err != nil) != (refused == 1) {
					t.Errorf("%s %.20q: %v", kind, value, err)
				}
			}
		}
	}
}

func TestMissingAndUnknownValues(t *testing.T) {
	a := withX("p {x} {card.id}")
	for want, inputs := range map[string]map[string]string{
		`a value for its input "x"`: nil, "inputs are: x, y": {"x": "", "card.id": "1"}, "needs a card": {"x": ""},
	} {
		if _, err := Fill(a, inputs, nil, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if !UsesCard(a) || UsesCard(withX("p {x} # {card.id}")) {
		t.Error("UsesCard is wrong")
	}
}

func TestMCPArguments(t *testing.T) {
	a := api.Action{
		Name: "a", Kind: api.ActionMCP, Server: "s", Tool: "t", Inputs: []api.Input{{Name: "n", Kind: api.InputNumber, Default: new("3")}},
		Arguments: map[string]any{"n": "{n}", "{n}": []any{"{card.title} ×{n}", true}},
	}
	filled, err := Fill(a, nil, &CardValues{Title: `"{n}`}, "")
	want := Filled{Arguments: map[string]any{"n": 3.0, "{n}": []any{`"{n} ×3`, true}}, Inputs: map[string]string{"n": "3"}}
	if err != nil || !reflect.DeepEqual(filled, want) || !UsesCard(a) {
		t.Errorf("got %+v, %v", filled, err)
	}
}

func TestALongIDIsSentWholeOrNotAtAll(t *testing.T) {
	a := api.Action{
		Name: "a", Kind: api.ActionMCP, Server: "s", Tool: "t", Inputs: []api.Input{{Name: "id", Kind: api.InputNumber}},
		Arguments: map[string]any{"id": "{id}", "largest": 9007199254740991, "scale": 1e30},
	}
	filled, err := Fill(a, map[string]string{"id": "+1234567890123456789"}, nil, "")
	if sent, _ := api.Marshal(filled.Arguments); err != nil || string(sent) != `{"id":1234567890123456789,"largest":9007199254740991,"scale":1e+30}` {
		t.Errorf("got %s, %v", sent, err)
	}
	a.Arguments["others"] = []any{map[string]any{"id": -9007199254740993}}
	if _, err := Fill(a, map[string]string{"id": "1"}, nil, ""); err == nil || !strings.Contains(err.Error(), "would be rounded") {
		t.Errorf("got %v", err)
	}
}
