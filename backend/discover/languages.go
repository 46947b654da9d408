package discover

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// offer adds one of a toolchain's standard commands.
func (s *search) offer(tool, source, name, command, description string) {
	s.tasks = append(s.tasks, task{name: name, tool: tool, argv: strings.Fields(command), dir: path.Dir(source), source: source, description: description})
}

func (s *search) golang(dir string) bool {
	file := s.first(dir, "go.mod")
	if file == "" {
		return false
	}
	s.offer("go", file, "test", "go test ./...", "Run the Go tests")
	s.offer("go", file, "vet", "go vet ./...", "Report likely mistakes in the Go code")
	s.offer("go", file, "build", "go build ./...", "Compile every Go package")
	if s.has(dir, ".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json") {
		s.offer("golangci", file, "lint", "golangci-lint run", "Lint the Go code")
	}
	return true
}

func (s *search) cargo(dir string) bool {
	file := path.Join(dir, "Cargo.toml")
	manifest, ok := s.readTOML(file)
	if !ok {
		return false
	}
	scope := ""
	if manifest["workspace"] != nil {
		scope = " --workspace"
	}
	s.offer("cargo", file, "test", "cargo test"+scope, "Run the Rust tests")
	s.offer("cargo", file, "check", "cargo check"+scope, "Type-check the Rust code")
	s.offer("cargo", file, "lint", "cargo clippy"+scope, "Lint the Rust code")
	s.offer("cargo", file, "build", "cargo build"+scope, "Compile the Rust code")
	if s.has(path.Join(dir, "src"), "main.rs") {
		s.offer("cargo", file, "run", "cargo run", "Build and run the program")
	}
	return true
}

func (s *search) python(dir string) bool {
	file := path.Join(dir, "pyproject.toml")
	project, ok := s.readTOML(file)
	if !ok {
		return false
	}
	tools := table(project["tool"])
	runner := s.pythonRunner(dir, tools)
	requirements := []any{
		table(project["project"])["dependencies"], table(project["project"])["optional-dependencies"], project["dependency-groups"],
		tools["poetry"], table(tools["pdm"])["dev-dependencies"], table(tools["uv"])["dev-dependencies"],
	}
	uses := func(tool string, configs ...string) bool {
		return tools[tool] != nil || s.has(dir, configs...) || mentions(requirements, tool)
	}
	scripts := table(table(tools["pdm"])["scripts"])
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if !strings.HasPrefix(name, "pre_") && !strings.HasPrefix(name, "post_") {
			script, _ := scripts[name].(string)
			help, _ := table(scripts[name])["help"].(string)
			s.tasks = append(s.tasks, task{name: name, tool: "pdm", argv: []string{"pdm", "run", name}, dir: dir, source: file, script: script, description: help})
		}
	}
	if uses("pytest", "pytest.ini", "conftest.py") {
		s.offer("python", file, "test", runner+"pytest", "Run the Python tests")
	}
	if uses("ruff", "ruff.toml", ".ruff.toml") {
		s.offer("python", file, "lint", runner+"ruff check", "Lint the Python code")
	}
	if uses("mypy", "mypy.ini", ".mypy.ini") {
		command := runner + "mypy"
		if settings := table(tools["mypy"]); settings["files"] == nil && settings["packages"] == nil {
			command += " ."
		}
		s.offer("python", file, "typecheck", command, "Type-check the Python code")
	}
	return true
}

// pythonRunner is what goes before a tool's name to run it in the project's environment.
func (s *search) pythonRunner(dir string, tools map[string]any) string {
	managers := []string{"uv", "poetry", "pdm"}
	if i := slices.IndexFunc(managers, func(name string) bool { return s.has(dir, name+".lock") }); i >= 0 {
		return managers[i] + " run "
	}
	if i := slices.IndexFunc(managers, func(name string) bool { return tools[name] != nil }); i >= 0 {
		return managers[i] + " run "
	}
	if programs := s.first(path.Join(dir, ".venv"), "bin", "Scripts"); programs != "" {
		return ".venv/" + path.Base(programs) + "/"
	}
	return ""
}

var requirementName = lazyregexp.New(`^\w+`)

// mentions looks for a package, or a plugin such as pytest-cov, among requirements of any layout.
func mentions(value any, name string) bool {
	switch value := value.(type) {
	case string:
		return strings.EqualFold(requirementName.FindString(value), name) && !strings.HasPrefix(value, "mypy-extensions")
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return mentions(item, name) })
	case map[string]any:
		return value[name] != nil || mentions(slices.Collect(maps.Values(value)), name)
	}
	return false
}

func table(value any) map[string]any {
	members, _ := value.(map[string]any)
	return members
}

func (s *search) readTOML(file string) (document map[string]any, ok bool) {
	text, ok := s.read(file)
	if !ok {
		return nil, false
	}
	err := toml.Unmarshal([]byte(text), &document)
	if err != nil {
		problem := api.Problem{File: file, Message: "Not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ") + "."}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.Line, _ = located.Position()
		}
		s.problems = append(s.problems, problem)
	}
	return document, err == nil
}
