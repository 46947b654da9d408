package policy

import "strings"

// launcher describes a program that starts the command given in its arguments.
type launcher struct {
	// values are the options that take a value; script, those whose value is a command line;
	// optional, those whose value can only be attached.
	values, script, optional []string
	// operands stand between the options and the command, as timeout's duration does.
	operands int
	// assigns: NAME=value may precede the command. joins: the command's words are joined and read
	// by a shell. appends: it adds arguments. harmlessAlone: given no command, it starts no shell.
	assigns, joins, appends, harmlessAlone bool
}

var list = strings.Fields

var (
	shells        = setOf("sh bash dash ash zsh ksh mksh fish csh tcsh")
	windowsShells = setOf("cmd powershell pwsh")
)

var launchers = map[string]launcher{
	"builtin":    {},
	"busybox":    {},
	"caffeinate": {values: list("-t -w"), harmlessAlone: true},
	"chroot":     {values: list("--userspec --groups"), operands: 1},
	"chrt":       {values: list("-T -P -D"), operands: 1},
	"command":    {},
	"doas":       {values: list("-u -C -a")},
	"env":        {values: list("-u -C -P -a --unset --chdir --argv0"), script: list("-S --split-string"), assigns: true, harmlessAlone: true},
	"eval":       {joins: true},
	"exec":       {values: list("-a")},
	"flock":      {values: list("-w -E --wait --timeout --conflict-exit-code"), script: list("-c --command"), operands: 1},
	"ionice":     {values: list("-c -n -p -P -u --class --classdata --pid --pgid --uid"), harmlessAlone: true},
	"ltrace":     {values: list("-a -A -D -e -F -l -n -o -p -s -u -x --output")},
	"nice":       {values: list("-n --adjustment"), harmlessAlone: true},
	"nohup":      {},
	"nsenter":    {values: list("-t -S -G --target --setuid --setgid")},
	"parallel":   {values: list("-a -j -n -N -P -I -S --jobs --max-args --arg-file"), joins: true, appends: true},
	"pkexec":     {values: list("-u --user")},
	"runuser":    {values: list("-u -g -G -s --user --group --shell"), script: list("-c --command")},
	"script":     {values: list("-t -T -I -O -B -E -m"), script: list("-c --command"), operands: 1},
	"setsid":     {},
	"stdbuf":     {values: list("-i -o -e --input --output --error")},
	"strace":     {values: list("-a -b -e -E -I -o -O -p -P -s -S -u -X --output")},
	"su":         {values: list("-g -G -s --group --shell"), script: list("-c --command"), operands: unspellable},
	"sudo": {
		values:  list("-u -g -h -p -C -D -R -r -t -T -U --user --group --host --prompt --close-from --chdir --chroot --role --type --command-timeout --other-user"),
		assigns: true,
	},
	"taskset": {operands: 1},
	"time":    {values: list("-f -o --format --output")},
	"timeout": {values: list("-s -k --signal --kill-after"), operands: 1},
	"trap":    {joins: true},
	"unshare": {values: list("-R -w -S -G --root --wd --setuid --setgid")},
	"watch":   {values: list("-n -q --interval --equexit"), joins: true},
	"xargs": {
		values:   list("-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var"),
		optional: list("-e -i -l"), appends: true, harmlessAlone: true,
	},
	"xvfb-run": {values: list("-e -f -n -p -s -w --error-file --auth-file --server-num --server-args --wait")},
}
