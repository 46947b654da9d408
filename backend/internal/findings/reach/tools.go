package reach

import (
	"path"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

// config is the part of some files that sets a tool up. names are patterns for a file's own name, apart by spaces.
type config struct {
	names string
	part  extract
}

var (
	pytest = []config{
		{"pytest.ini .pytest.ini pytest.toml .coveragerc", whole},
		{"pyproject.toml setup.cfg tox.ini", sections(`(tool[.:])?(pytest|coverage)`)},
		{"conftest.py", statements(`^(def pytest_(collect|ignore|runtest|configure|sessionfinish|pyfunc)|collect_ignore)`)},
	}
	goTest = []config{{"*_test.go", statements(`^func TestMain\(`)}}
	maven  = []config{{"pom.xml", matches(`(?s)<artifactId>maven-(surefire|failsafe)-plugin.*?</plugin>|<(skipTests|skipITs|maven\.test\.[\w.]+)>[^<]*`)}, {"maven.config", whole}}
	gradle = []config{{"build.gradle build.gradle.kts", statements(`^\s*(tasks\.)?(test\b|named.*["']test["']|withType.*\bTest\b)`)}}
)

// tools gives the config of each test runner and linter, by the name of its program.
var tools = map[string][]config{
	"jest":          {{"jest.config.* jest.setup.*", whole}, {"package.json", member("jest")}},
	"vitest":        {{"vitest.config.* vitest.workspace.* vitest.setup.*", whole}, {"vite.config.*", statements(`^\s*test:|[{,] *test: *\{`)}},
	"mocha":         {{".mocharc .mocharc.*", whole}, {"package.json", member("mocha")}},
	"playwright":    {{"playwright.config.*", whole}},
	"cypress":       {{"cypress.config.*", whole}},
	"eslint":        {{"eslint.config.* .eslintrc* .eslintignore", whole}, {"package.json", member("eslintConfig")}},
	"biome":         {{"biome.json biome.jsonc", whole}},
	"tsc":           {{"tsconfig*.json", whole}},
	"pytest":        pytest,
	"tox":           append([]config{{"tox.ini tox.toml", whole}, {"pyproject.toml", sections(`tool\.tox`)}}, pytest...),
	"nox":           append([]config{{"noxfile.py", whole}}, pytest...),
	"ruff":          {{"ruff.toml .ruff.toml", whole}, {"pyproject.toml", sections(`tool\.ruff`)}},
	"mypy":          {{"mypy.ini .mypy.ini", whole}, {"pyproject.toml setup.cfg", sections(`(tool\.)?mypy`)}},
	"go test":       goTest,
	"gotestsum":     goTest,
	"golangci-lint": {{".golangci.*", whole}},
	"cargo test":    {{"Cargo.toml", matches(`(?m)^(test|doctest|autotests|harness|default-members) *=.*`)}},
	"cargo nextest": {{"nextest.toml", whole}},
	"cargo clippy":  {{"clippy.toml .clippy.toml", whole}, {"Cargo.toml", sections(`(workspace\.)?lints`)}},
	"mvn":           maven,
	"mvnw":          maven,
	"gradle":        gradle,
	"gradlew":       gradle,
	"rspec":         {{".rspec spec_helper.rb", whole}},
	"rake":          {{"Rakefile .rspec", whole}},
	"dotnet test":   {{"*.runsettings xunit.runner.json", whole}, {"*.csproj", matches(`<(IsTestProject|VSTestTestCaseFilter)>[^<]*|<Compile Remove[^>]*`)}},
	"phpunit":       {{"phpunit.xml phpunit.xml.dist phpunit.dist.xml", whole}},
	"pest":          {{"phpunit.xml phpunit.xml.dist Pest.php", whole}},
}

// tool depends on a program's config in dir, and in the folders above and below it. That of a new folder sets up only new code.
func (w *walk) tool(dir, program string, args []string) (known bool) {
	configs := tools[program]
	if configs == nil && len(args) > 0 {
		program += " " + args[0]
		configs = tools[program]
	}
	if configs == nil {
		return false
	}
	part := "the config of " + program
	if file := option(args, "-c", "--config", "--configuration"); file != "" {
		w.depend(path.Join(dir, file), part, whole)
	}
	for _, file := range w.Paths {
		folder := path.Dir(file)
		if !isWithin(folder, dir) && !isWithin(dir, folder) || folder != "." && folder[0] != '.' && !w.Before.Has(folder) {
			continue
		}
		for _, c := range configs {
			if slices.ContainsFunc(strings.Fields(c.names), func(name string) bool {
				matches, _ := path.Match(name, path.Base(file))
				return matches
			}) {
				w.depend(file, part, c.part)
			}
		}
	}
	return true
}

// matches is the extract for all that a pattern matches.
func matches(pattern string) extract {
	compiled := lazyregexp.New(pattern)
	return func(text string) string { return strings.Join(compiled.FindAllString(whole(text), -1), "\n") }
}

// sections is the extract for the sections of a TOML or INI file whose names start with a pattern.
func sections(name string) extract {
	return stretches(`^\[+`+name, func(_, line string) bool { return !strings.HasPrefix(line, "[") })
}

// statements is the extract for the lines that match a pattern, each with the lines that are indented under it.
func statements(pattern string) extract {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	return stretches(pattern, func(head, line string) bool { return indent(line) > indent(head) })
}

func stretches(headPattern string, continues func(head, line string) bool) extract {
	isHead := lazyregexp.New(headPattern)
	return func(text string) string {
		var kept []string
		head := ""
		for line := range strings.SplitSeq(whole(text), "\n") {
			switch {
			case head != "" && continues(head, line):
			case isHead.MatchString(line):
				head = line
			default:
				head = ""
				continue
			}
			kept = append(kept, strings.TrimSpace(line))
		}
		return strings.Join(kept, "\n")
	}
}
