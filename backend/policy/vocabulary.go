package policy

import (
	"strings"

	"runboard/backend/internal/launchers"
	"runboard/backend/internal/lazyregexp"
)

// What is known of programs and their words, for choosing the rule that "Always" offers. None of
// it decides whether a line runs.

var (
	// nameIsEnough tools destroy nothing and start nothing, whatever their arguments.
	nameIsEnough = setOf(readOnlyTools + " mkdir touch mktemp lsof file")
	// argumentsMatter tools delete, overwrite, signal or send whatever they are given.
	argumentsMatter = setOf("rm rmdir unlink shred truncate dd mv cp ln tee install chmod chown chgrp kill pkill killall " +
		"curl wget scp sftp rsync nc open xdg-open")
	// runsArguments tools run code or commands that can stand anywhere among their arguments.
	runsArguments = setOf("find ssh sed gsed awk gawk mawk tmux screen wsl")
	// interpreters run a script file, or else code from an option or from their input.
	interpreters = setOf("node nodejs tsx ts-node python pypy py perl ruby php lua java osascript rscript julia")
	// consoles run whatever arrives on their input, which no rule can spell.
	consoles = setOf("psql mysql mariadb sqlite duckdb redis-cli mongosh")

	// withSubcommands are the tools whose first operand is known to be a verb, and not a file.
	withSubcommands = setOf("git gh npm pnpm yarn bun deno go cargo rustup make just task mage mise mvn mvnw gradle gradlew dotnet " +
		"swift flutter dart zig mix rake bundle rails composer pip uv poetry pdm hatch pipenv ruff docker podman kubectl " +
		"helm terraform tofu brew bazel turbo nx golangci-lint wails hg jj svn")
	// runsNamed tools take the script or package to run after the word "run".
	runsNamed = setOf("gh npm pnpm yarn bun deno go dart zig mise turbo nx composer")
	// runsAnything tools take a container or a command after the word "run".
	runsAnything = setOf("docker docker-compose podman kubectl git")

	// groupWords say nothing until the word after them.
	groupWords = setOf("tool mod compose container image volume network system stash remote worktree submodule bisect " +
		"pr issue repo release workflow auth secret variable label gist pip")
	// commonVerbs say what a tool will do. Any other word of an unknown tool may be a group of verbs.
	commonVerbs = setOf("add apply build check checkout close comment commit compile create describe dev diff doctor edit fetch find fix " +
		"fmt format generate get help info init inspect install lint list log logs ls new plan pull push query read report search serve " +
		"show start status stop sync test update upgrade validate verify version view watch " +
		"analyze bench capture count explain history preview print render scan stats tail typecheck wait")
	// readingVerbs are the common verbs that are unlikely to be an option's value.
	readingVerbs = setOf("describe find get inspect list query search show view")
	// riskyVerbs can lose or overwrite something, so their arguments matter.
	riskyVerbs = setOf("api config rm rmi remove delete del destroy drop clear clean prune purge wipe reset kill uninstall unpublish")
	// openVerbs can start any program, so no rule that ends with one is offered.
	openVerbs = setOf("exec x dlx eval foreach shell workspace workspaces")
	// codeOptions are commonly followed by code or a command.
	codeOptions = setOf("-c -e -E -p -r --eval --exec --execute --command --print --")

	// harmlessModes lists, for the subcommands that can throw work away, the first options with which they do not.
	harmlessModes = map[string]map[string]bool{
		"git checkout": setOf("-b --track"),
		"git restore":  setOf("--staged"),
		"git rm":       setOf("--cached"),
		"git reset":    setOf("--soft"),
		"git branch":   setOf("-a -r -v -vv -l -d --list --show-current --merged --no-merged --contains"),
		"git tag":      setOf("-a -l --list --contains"),
		"git config":   setOf("-l --get --get-all --get-regexp --list"),
	}

	// subcommandWord matches a subcommand, task or script of a known tool. plainWord is stricter,
	// because an unknown tool may as well be given a file or an id.
	subcommandWord = lazyregexp.New(`^[A-Za-z][\w:.-]*$`)
	plainWord      = lazyregexp.New(`^[a-z][a-z0-9]*([-:_][a-z]+)*$`)
	// plainOption matches an option that holds no value.
	plainOption = lazyregexp.New(`^--?[A-Za-z][A-Za-z-]*$`)
)

// familyName reduces /usr/bin/python3.12 to python.
func familyName(program string) string { return strings.TrimRight(toolName(program), "0123456789.") }

// isKnownProgram reports whether a word among another program's arguments names a program that can
// do more than its name says.
func isKnownProgram(text string) bool {
	_, launches := launchers.Lookup(toolName(text))
	name := familyName(text)
	return launches || shells[name] || windowsShells[name] || interpreters[name] || consoles[name] ||
		runsArguments[name] || argumentsMatter[name] || withSubcommands[name]
}
