package actions

import (
	"strings"

	"runboard/backend/internal/launchers"
	"runboard/backend/internal/lazyregexp"
)

// What is known of programs that run or evaluate their arguments.

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(list) {
		set[name] = true
	}
	return set
}

// evaluators may read any argument as code or as a variable's name: builtins,
// and programs that type their arguments into a shell.
var evaluators = setOf(`source . alias unalias let declare typeset local export readonly unset read mapfile
	readarray set shopt getopts wait hash enable bind complete compgen fc jobs history tmux screen cmd wsl`)

// evaluates reports whether any argument of the program could be read as code.
func evaluates(name string) bool {
	launcher, _ := launchers.Lookup(name)
	return evaluators[name] || launcher.Joins || launcher.Lines || launcher.Evaluates
}

// interpreter is a program that can take code on its command line.
type interpreter struct {
	// script matches the options that code follows, and valued the others that take a value.
	script, valued *lazyregexp.Regexp
	// single is set if options end with the code; inline, if the first operand is code by default.
	single, inline bool
	// anywhere is set if options may follow operands.
	anywhere bool
}

var interpreters = func() map[string]interpreter {
	option := func(pattern string) *lazyregexp.Regexp { return lazyregexp.New(`^(` + pattern + `)$`) }
	byName := map[string]interpreter{}
	for list, known := range map[string]interpreter{
		"sh bash zsh dash ash ksh mksh fish csh tcsh nu": {script: option(`-[A-Za-z]*c[A-Za-z]*|--command`), valued: option(`[-+][A-Za-z]*[oO]|--rcfile|--init-file`), single: true},
		"python pypy py":       {script: option(`-[A-Za-z]*[cm]`), valued: option(`-[WX]`), single: true},
		"node nodejs bun tsx":  {script: option(`-[epr]|-pe|--(eval|print|require|import|loader)`), valued: option(`-C|--(input-type|env-file|conditions)`)},
		"deno":                 {script: option(`eval|--eval`), anywhere: true},
		"perl ruby":            {script: option(`-[\w.]*[eE]|-r`), valued: option(`-[IC]`)},
		"php":                  {script: option(`-[rBRE]`), valued: option(`-[dc]`)},
		"lua luajit osascript": {script: option(`-e`), valued: option(`-l`)},
		"rscript r julia":      {script: option(`-[eE]|--eval`)},
		"awk gawk mawk":        {script: option(`-[ef]|--(source|file)`), valued: option(`-[vF]`), inline: true},
		"sed gsed":             {script: option(`-[A-Za-z]*[ef]|--(expression|file)`), inline: true, anywhere: true},
		"psql":                 {script: option(`-[A-Za-z]*c|--command`), anywhere: true},
		"mysql mariadb":        {script: option(`-[A-Za-z]*e|--execute`), anywhere: true},
	} {
		for name := range setOf(list) {
			byName[name] = known
		}
	}
	return byName
}()

// loaderVariable matches the variables that choose what a program loads or runs.
var loaderVariable = lazyregexp.New(`(?i)^(` +
	`(LD|DYLD|BASH|GIT_CONFIG|NPM_CONFIG|CGO|CARGO_TARGET|CARGO_BUILD|PERL5|DOTNET_STARTUP|LUA)_?.*` +
	`|(|PYTHON|NODE_|CLASS|GO|GCONV_|GEM_|CD|F|GIT_EXEC_)PATH` +
	`|.*(PAGER|EDITOR|ASKPASS|_COMMAND|_CMD|_OPTIONS|_OPTS|_WRAPPER|SHELL)` +
	`|(GO|RUST|RUSTDOC|MAKE|C|CXX|CPP)FLAGS|PYTHON(HOME|STARTUP|WARNINGS|BREAKPOINT)|RUBY(OPT|LIB)|PERLLIB|GIT_(SSH|DIR|EXTERNAL_DIFF)` +
	`|ENV|IFS|PS[0-4]|SHELLOPTS|HOME|ZDOTDIR|XDG_CONFIG_HOME|VISUAL|BROWSER|CC|CXX|RUSTC|MAKEFILES|LESSOPEN|COMSPEC|PATHEXT` +
	`|RANDOM|SRANDOM|SECONDS|OPTIND|HISTCMD|LINENO|MAILCHECK)$`)

var programSuffix = lazyregexp.New(`[\d.]*(\.exe|\.cmd)?$`)

// programName reduces /usr/bin/python3.12 and PYTHON.EXE to python.
func programName(w word) string {
	path := strings.ToLower(w.outline())
	base := path[strings.LastIndexAny(path, `/\`)+1:]
	if _, launches := launchers.Lookup(base); launches {
		return base // The 8 of c8 is no version.
	}
	if name := programSuffix.ReplaceAllString(base, ""); name != "" {
		return name
	}
	return base
}
