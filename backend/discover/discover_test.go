package discover

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
)

type files map[string]string

func project(t *testing.T, content files, change func(string) string) string {
	root := t.TempDir()
	for name, text := range content {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(change(text)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func asIs(text string) string { return text }

func asOnWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

// listing marks recommended actions with + and services with &.
func listing(found []api.FoundAction) (lines []string) {
	for _, f := range found {
		line := f.Action.Name + " = " + f.Action.Command
		if f.Recommended {
			line = "+" + line
		}
		if f.Action.Service {
			line += " &"
		}
		lines = append(lines, line)
	}
	return lines
}

const tested = `{"scripts": {"test": "vitest run"}}`

var projects = map[string]struct {
	files files
	want  []string
}{
	"npm": {files{"package.json": `{"scripts": {"pretest": "x", "test": "jest", "postinstall": "x", "prepare": "x", "preview": "vite preview",
		"prettier": "x", "dev": "vite", "build:dev": "vite build", "test:watch": "jest --watch", "deploy": "x", "lint:fix": "x",
		"build": "tsc && npm publish", "//": "note", "_inner": "x", "--eval": "x", "{card.title}": "x", "a, b": "x"}}`},
		[]string{"+test = npm test", "preview = npm run preview &", "prettier = npm run prettier", "+dev = npm run dev &", "+build:dev = npm run build:dev",
			"test:watch = npm run test:watch &", "deploy = npm run deploy", "lint:fix = npm run lint:fix", "build = npm run build", "a-b = npm run 'a, b'"}},
	"placeholder test": {files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1", "test:unit": "x"}}`, "yarn.lock": ""},
		[]string{"+test = yarn run test:unit"}},
	"declared manager": {files{"package.json": `{"packageManager": "bun@1.2.0", "scripts": {"test": "x"}}`, "yarn.lock": ""},
		[]string{"+test = bun run test"}},
	"pnpm workspace": {files{
		"package.json": "{}", "pnpm-workspace.yaml": "packages:\n  - ./apps/*\n  - 'libs/**'\n  - '!**/old'\n  - ../*\n",
		"apps/web/package.json": tested, "libs/x/web/package.json": tested, "libs/old/package.json": tested, "libs/node_modules/y/package.json": tested,
	}, []string{"+test = pnpm -r test", "+web:test = cd apps/web && pnpm test", "+libs/x/web:test = cd libs/x/web && pnpm test"}},
	"npm workspace": {files{"package.json": `{"workspaces": {"packages": ["my app/"]}}`, "my app/package.json": tested},
		[]string{"+test = npm test --workspaces --if-present", "+my-app:test = cd 'my app' && npm test"}},
	"several toolchains": {files{"Makefile": "test:\n\tgo test\n", "go.mod": "module m\n", "web/package.json": tested, "web/pnpm-lock.yaml": "", "examples/package.json": tested},
		[]string{"+test = make test", "+web:test = cd web && pnpm test", "+go:test = go test ./...", "+vet = go vet ./...", "+build = go build ./..."}},
	"make": {files{"more.mk": "lint: ; x\ninclude Makefile\n", "Makefile": `A := b:c
URL = http://x
B ::= 1
include more.mk $(GENERATED)
.PHONY: test \
  docs.html
define BLOCK
hidden:
endef
ifeq ($(A),b:c)
$(error no: way)
endif
vars: X = 1
test check: a.o ## Run all = everything
	echo inner: x
%.o: %.c
$(BIN): a.o
bin/app main.o: main.c
docs.html:
_private:
clean::
clean::
export:
build_all_targets:
`}, []string{"+lint = make lint", "+test = make test", "+check = make check", "docs.html = make docs.html", "clean = make clean", "export = make export",
		"build_all_targets = make build_all_targets"}},
	"task": {files{"docs/Taskfile.yml": "tasks:\n  serve: hugo serve\nincludes:\n  back: ..\n", "Taskfile.yml": `version: '3'
includes:
  docs: ./docs
  away: {taskfile: ../Taskfile.yml}
tasks:
  default: task --list
  test: [go test]
  helper: {internal: true}
  start:*: {cmd: x}
  greet: {requires: {vars: [NAME]}}
  release:
    desc: Ship it
`}, []string{"+test = task test", "release = task release", "+docs:serve = task docs:serve &"}},
	"just": {files{"justfile": `set shell := ["bash", "-c"]
url := "http://x"
text := '''
hidden:
'''
alias t := test
# Run tests
@test *args: build
    echo a: b
build mode="a: b" $other=(url + "x"):
push target:
[private]
secret:
[confirm("Sure?")]
wipe:
_helper:
[group('private')]
fmt:
`}, []string{"+test = just test", "+build = just build", "fmt = just fmt"}},
	"cargo": {files{"Cargo.toml": "[workspace]\n", "member/Cargo.toml": "[package]\n"},
		[]string{"+test = cargo test --workspace", "+check = cargo check --workspace", "+lint = cargo clippy --workspace", "+build = cargo build --workspace"}},
	"uv": {files{"uv.lock": "", "pyproject.toml": "[dependency-groups]\ndev = ['pytest>=8', 'mypy']\n[tool.ruff]\n"},
		[]string{"+test = uv run pytest", "+lint = uv run ruff check", "+typecheck = uv run mypy .", "+install = uv sync --locked"}},
	"poetry": {files{"pyproject.toml": "[tool.poetry.group.dev.dependencies]\npytest = '^8'\n"}, []string{"+test = poetry run pytest"}},
	"pdm":    {files{"pyproject.toml": "[tool.pdm.scripts]\ntest = 'pytest'\npre_test = 'x'\n_.env_file = '.env'\n"}, []string{"+test = pdm run test"}},
	"venv":   {files{"pyproject.toml": "[tool.pytest.ini_options]\n", ".venv/bin/python": ""}, []string{"+test = .venv/bin/pytest"}},
}

func TestActions(t *testing.T) {
	for name, c := range projects {
		for _, change := range []func(string) string{asIs, asOnWindows} {
			found, problems := Actions(project(t, c.files, change))
			if got := listing(found); !slices.Equal(got, c.want) || len(problems) > 0 {
				t.Errorf("%s:\n%s\n%v", name, strings.Join(got, "\n"), problems)
			}
		}
	}
}

func TestDescriptionsAndSources(t *testing.T) {
	for name, want := range map[string]string{
		"npm": "package.json: jest", "make": "Makefile: Run all = everything", "just": "justfile: Run tests",
	} {
		found, _ := Actions(project(t, projects[name].files, asOnWindows))
		test := found[slices.IndexFunc(found, func(f api.FoundAction) bool { return f.Action.Name == "test" })]
		if got := test.Source + ": " + test.Action.Description; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBrokenFilesAreReportedAndOthersRead(t *testing.T) {
	found, problems := Actions(project(t, files{
		"package.json": "{\n,}", "Taskfile.yml": "tasks:\n\ta: b\n", "Cargo.toml": "\n[a\n", "Makefile": "test:\n",
	}, asIs))
	if len(found) != 1 || len(problems) != 3 || slices.ContainsFunc(problems, func(p api.Problem) bool { return p.Line != 2 }) {
		t.Errorf("got %v, %v", listing(found), problems)
	}
}

func TestNamesReachTheToolAsData(t *testing.T) {
	const name = "a'b; touch canary $(touch canary)"
	root := project(t, files{"-$x y/package.json": `{"scripts": {"` + name + `": "x"}}`}, asIs)
	found, _ := Actions(root)
	bash := exec.Command("bash", "--noprofile", "--norc", "-c", `npm() { printf '%s|' "${PWD##*/}" "$@"; }; `+found[0].Action.Command)
	bash.Dir, bash.Env = root, []string{"HOME=" + root}
	if output, err := bash.CombinedOutput(); string(output) != "-$x y|run|"+name+"|" {
		t.Errorf("%s gave %q, %v", found[0].Action.Command, output, err)
	}
}

func TestRules(t *testing.T) {
	rules := Rules(project(t, files{
		"go.mod": "", "Cargo.toml": "", "Makefile": "lint:\ndeploy:\n",
		"package.json":   `{"workspaces": ["a"], "scripts": {"test": "x", "dev": "vite", "build": "tsc"}}`,
		"a/package.json": `{"scripts": {"build": "npm publish"}}`,
	}, asIs))
	for pattern, exact := range map[string]bool{"go test": false, "cargo check": false, "npm test": false, "make lint": true} {
		if !slices.Contains(rules, api.Rule{Pattern: pattern, Decision: api.DecisionAllow, Exact: exact}) {
			t.Errorf("%s is not in %v", pattern, rules)
		}
	}
	for _, rule := range rules {
		if slices.Contains([]string{"make deploy", "npm run dev", "npm run build", "cargo run"}, rule.Pattern) {
			t.Errorf("%s is offered", rule.Pattern)
		}
	}
}

func TestTasksRunThroughTheProjectsWrapper(t *testing.T) {
	for script, want := range map[string]string{
		"#!/bin/sh\nexec go tool task \"$@\"\n": "build/task test",
		"#!/bin/sh\necho another job\n":         "task test",
		"\x7fELF":                               "task test",
	} {
		root := project(t, files{"Taskfile.yml": "tasks:\n  test: go test\n", "build/task": script}, asIs)
		if err := os.Chmod(filepath.Join(root, "build/task"), 0o755); err != nil {
			t.Fatal(err)
		}
		found, problems := Actions(root)
		if found[0].Action.Command != want || Rules(root)[0].Pattern != want || len(problems) > 0 {
			t.Errorf("with %q: %v, %v, %v", script, listing(found), Rules(root), problems)
		}
	}
}
