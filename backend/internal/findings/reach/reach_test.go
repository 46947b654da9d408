package reach

import (
	"maps"
	"strings"
	"testing"
)

type files map[string]string

func (f files) Read(path string) string { return f[path] }

func (f files) Has(path string) bool {
	for name := range f {
		if strings.HasPrefix(name+"/", path+"/") {
			return true
		}
	}
	return false
}

var project = files{
	"package.json": `{"version": "1", "jest": {"bail": 1}, "scripts": {"test": "run-s unit:*", "unit:a": "cross-env CI=1 jest -c conf/unit.js",
		"build": "vite build", "loop": "npm run loop", "node": "node a.test.js && node tools/run.mjs"}}`,
	"conf/unit.js": "one", "a.test.js": "one", "tools/run.mjs": "one",
	"web/package.json":   `{"scripts": {"test": "vitest run"}}`,
	"web/vite.config.ts": "export default {\n  base: 'one',\n  test: {\n    exclude: [],\n  },\n}\n",
	"Makefile":           "FLAGS := -race\nOTHER = one\ninclude more.mk\n\ntest: lint ## Tests\n\t@go test $(FLAGS) ./...\n\t$(MAKE) inner\n\nbuild:\n\tgo build $(OTHER)\n",
	"more.mk":            "lint:\n\t./scripts/lint.sh\ninner:\n\tcd web && npm test\n",
	"scripts/lint.sh":    "#!/bin/sh\n# Lints.\n. \"$(dirname \"$0\")/lib.sh\"\n", "scripts/lib.sh": "uv run --frozen pytest tests\n",
	"pyproject.toml": "[project]\nversion = '1'\n\n[tool.pytest.ini_options]\naddopts = '-q'\n\n[tool.other]\nx = 1\n",
	"Taskfile.yml":   "vars: {PKG: ./...}\ntasks:\n  test:\n    desc: Tests\n    deps: [gen]\n    cmds:\n      - go test {{.PKG}}\n  gen: go generate\n  build: go build\n",
	"justfile":       "test filter='': gen\n  cargo test {{filter}}\ngen:\n  echo gen\nbuild:\n  cargo build\n",
	"Cargo.toml":     "[package]\nversion = '1'\n",
	"a/a_test.go":    "func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n\nfunc TestA(t *testing.T) {}\n",
}

func TestAnEditCountsOnlyIfTheCommandReachesIt(t *testing.T) {
	for _, c := range []struct{ line, path, old, next, want string }{
		{"npm test", "package.json", `"1"`, `"2"`, ""},
		{"npm test", "package.json", "vite build", "true", ""},
		{"npm test", "package.json", "run-s unit:*", "true", "the script “test”"},
		{"pnpm run test", "package.json", "CI=1", "CI=0", "the script “unit:a”"},
		{"yarn test", "package.json", `"build"`, `"pretest"`, "the script “pretest”"},
		{"npm test", "package.json", `"bail"`, `"testMatch"`, "the config of jest"},
		{"npm test", "conf/unit.js", "one", "two", "the config of jest"},
		{"npx jest", "jest.config.js", "", "new", "the config of jest"},
		{"npx jest", "brand-new/jest.config.js", "", "new", ""},
		{"npm run loop", "jest.config.js", "", "new", ""},
		{"npm run node", "a.test.js", "one", "two", ""},
		{"npm run node", "tools/run.mjs", "one", "two", "the script"},
		{"npm --prefix web test", "web/vite.config.ts", "one", "two", ""},
		{"pnpm -r test", "web/vite.config.ts", "[]", "['a']", "the config of vitest"},
		{"make test", "Makefile", "one", "two", ""},
		{"make test", "Makefile", "## Tests", "## All tests", ""},
		{"make test", "Makefile", "-race", "-run None", "the variable “FLAGS”"},
		{"make", "Makefile", "@go", "-go", "the target “test”"},
		{"make test", "more.mk", "lint.sh", "lint.sh || true", "the target “lint”"},
		{"make test", "web/package.json", "vitest run", "true", "the script “test”"},
		{"make test", "scripts/lint.sh", "Lints", "Checks", ""},
		{"make test", "scripts/lib.sh", "tests", "tests/few", "the script"},
		{"make test", "pyproject.toml", "-q", "-k none", "the config of pytest"},
		{"python -m pytest", "pyproject.toml", "'1'", "'2'", ""},
		{"pytest", "conftest.py", "", "@fixture\ndef db():\n  pass\n", ""},
		{"pytest", "conftest.py", "", "collect_ignore = ['a']\n", "the config of pytest"},
		{"task test", "Taskfile.yml", "desc: Tests", "desc: All", ""},
		{"task test", "Taskfile.yml", "go build", "true", ""},
		{"build/task test", "Taskfile.yml", "go generate", "true", "the task “gen”"},
		{"task test", "Taskfile.yml", "./...", "./a", "the variable “PKG”"},
		{"task test", "a/a_test.go", "m.Run()", "0", "the config of go test"},
		{"go test ./...", "a/a_test.go", "TestA", "TestB", ""},
		{"just test", "justfile", "echo gen", "exit 0", "the target “gen”"},
		{"just test", "justfile", "cargo build", "true", ""},
		{"just test", "Cargo.toml", "version = '1'", "autotests = false", "the config of cargo test"},
	} {
		after := maps.Clone(project)
		after[c.path] = strings.Replace(project[c.path], c.old, c.next, 1)
		var parts []string
		for _, edit := range (Change{project, after, []string{c.path}}).Edits(".", c.line) {
			parts = append(parts, edit.Part)
		}
		if got := strings.Join(parts, ", "); got != c.want || after[c.path] == project[c.path] {
			t.Errorf("%s, with %q in %s: got %q, want %q", c.line, c.next, c.path, got, c.want)
		}
	}
}
