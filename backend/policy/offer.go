package policy

import (
	"regexp"
	"slices"
	"strings"

	"runboard/backend/api"
)

// maxOfferBytes keeps the allowlist readable; a longer command is remembered as a line.
const maxOfferBytes = 1024

// readOnlyTools start no program and write no file, whatever their arguments.
const readOnlyTools = "ls cat head tail wc grep echo printf pwd cut tr nl tac cmp comm diff jq stat du df " +
	"basename dirname realpath readlink which uname whoami id seq sleep test [ type sha256sum"

var (
	readOnly = setOf(readOnlyTools)
	// withSubcommands are the tools whose first argument is known to be a verb, and not a file.
	withSubcommands = setOf("git gh npm pnpm yarn bun deno go cargo rustup make just task mage mvn mvnw gradle gradlew dotnet " +
		"swift flutter dart zig mix rake bundle rails composer pip pip3 uv poetry pdm hatch pipenv ruff docker podman kubectl " +
		"helm terraform tofu brew bazel turbo nx golangci-lint wails hg jj svn npx bunx uvx")
	// groupWords say nothing until the word after them.
	groupWords = setOf("run run-script exec dlx x tool mod compose container image stash remote worktree submodule bisect " +
		"pr issue repo release workflow pip")
	// openEnded words would let a prefix that ends with them run or destroy anything.
	openEnded = setOf("git npx bunx uvx npm pnpm yarn bun deno rm curl wget find ssh config foreach eval api workspace workspaces " +
		"node tsx ts-node python pypy perl ruby php lua java awk gawk sed osascript rscript")
	subcommandWord = regexp.MustCompile(`^[A-Za-z][\w:.-]*$`)
)

// propose adds the rule that "Always" would save for a command. Decide checks that it is enough.
func (j *judge) propose(f frame, program string, args []word, exact bool) {
	length := 0
	if !exact {
		length = prefixLength(args)
	}
	rule := api.Rule{Decision: api.DecisionAllow, Exact: length == 0, Writes: f.writes}
	if rule.Exact {
		length = len(args)
	}
	if len(j.offer) >= maxListed || slices.ContainsFunc(args[:length], isDynamic) {
		return
	}
	assigns := slices.DeleteFunc(slices.Clone(f.assigns), isInert)
	rule.Pattern = joinPattern(slices.Concat(assigns, []string{program}, texts(args[1:length])))
	if len(rule.Pattern) > maxOfferBytes {
		return
	}
	for i, other := range j.offer {
		if other.Pattern == rule.Pattern && other.Exact == rule.Exact {
			j.offer[i].Writes = other.Writes || rule.Writes
			return
		}
	}
	j.offer = append(j.offer, rule)
}

// prefixLength is how many words make a rule that is safe to leave open, or 0 if none do.
func prefixLength(args []word) int {
	if readOnly[args[0].text] {
		return 1
	}
	tool := baseName(args[0].text)
	if !withSubcommands[tool] {
		return 0
	}
	for i := 1; i < len(args) && !args[i].dynamic && subcommandWord.MatchString(args[i].text); i++ {
		switch text := args[i].text; {
		case isOpenEnded(text):
			return 0
		case (text == "run" || text == "exec") && (tool == "docker" || tool == "podman" || tool == "kubectl" || tool == "git"):
			// A container's name comes next, and the program only after it.
			return 0
		case !groupWords[text]:
			return i + 1
		}
	}
	return 0
}

func isOpenEnded(text string) bool {
	name := strings.TrimRight(baseName(text), "0123456789.")
	_, launches := launchers[name]
	return launches || openEnded[name] || shells[name] || windowsShells[name]
}
