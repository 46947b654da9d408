package launchers

import "strings"

var list = strings.Fields

// anyNumber is more operands than a command has, for a launcher whose operands are never a program.
const anyNumber = 1 << 24

// These launchers go by several names.
var (
	npmExec = Launcher{
		Flags: list("-y --yes --no --no-install"), Values: list("-p -w --package --workspace --prefix --registry --cache"),
		Script: list("-c --call"),
	}
	pnpmExec = Launcher{Values: list("-C -F --dir --filter --package --resume-from --allow-build"), Shell: list("-c --shell-mode")}
	bunExec  = Launcher{Flags: list("--bun"), Values: list("-p --package")}
	uvRun    = Launcher{
		Flags: list("-q --frozen --locked --no-sync --all-extras"),
		Values: list("-p -w --python --with --with-editable --with-requirements --from --extra --group --only-group --no-group " +
			"--package --project --directory --env-file --index --index-url --config-file"),
	}
	condaRun = Launcher{Values: list("-n -p --name --prefix --cwd")}
	coverage = Launcher{
		Flags:  list("-a --all --check-coverage"),
		Values: list("-r -x -n -e -o -t --reporter --exclude --include --extension --require --report-dir --reports-dir --temp-dir"),
	}
)

var table = map[string]Launcher{
	// The shell's own, and the system's.
	"builtin":    {},
	"busybox":    {},
	"caffeinate": {Flags: list("-i"), Values: list("-t -w"), HarmlessAlone: true},
	"chroot":     {Values: list("--userspec --groups"), Operands: 1, Elevates: true},
	"chrt":       {Flags: list("-f -r -b -i -o"), Values: list("-T -P -D"), Operands: 1},
	"command":    {Flags: list("-p")},
	"doas":       {Flags: list("-n"), Values: list("-u -C -a"), Elevates: true},
	"env": {
		Flags: list("-i - --ignore-environment"), Values: list("-u -C -P -a --unset --chdir --argv0"), Script: list("-S --split-string"),
		Assigns: true, HarmlessAlone: true,
	},
	"eval":     {Joins: true},
	"exec":     {Values: list("-a")},
	"flock":    {Values: list("-w -E --wait --timeout --conflict-exit-code"), Script: list("-c --command"), Operands: 1, Evaluates: true},
	"ionice":   {Values: list("-c -n -p -P -u --class --classdata --pid --pgid --uid"), HarmlessAlone: true},
	"ltrace":   {Values: list("-a -A -D -e -F -l -n -o -p -s -u -x --output")},
	"nice":     {Values: list("-n --adjustment"), HarmlessAlone: true},
	"nohup":    {},
	"nsenter":  {Values: list("-t -S -G --target --setuid --setgid"), Elevates: true},
	"parallel": {Values: list("-a -j -n -N -P -I -S --jobs --max-args --arg-file"), Joins: true, Appends: true},
	"pkexec":   {Values: list("-u --user"), Elevates: true},
	"runuser":  {Values: list("-u -g -G -s --user --group --shell"), Script: list("-c --command"), Evaluates: true, Elevates: true},
	"script":   {Values: list("-t -T -I -O -B -E -m"), Script: list("-c --command"), Operands: 1, Evaluates: true},
	"setsid":   {},
	"sg":       {Script: list("-c"), Operands: 1, Joins: true, Elevates: true},
	"stdbuf":   {Values: list("-i -o -e --input --output --error")},
	"strace":   {Flags: list("-f"), Values: list("-a -b -e -E -I -o -O -p -P -s -S -u -X --output")},
	"su":       {Values: list("-g -G -s --group --shell"), Script: list("-c --command"), Operands: anyNumber, Evaluates: true, Elevates: true},
	"sudo": {
		Flags:  list("-E -H -n -A -b"),
		Values: list("-u -g -h -p -C -D -R -r -t -T -U --user --group --host --prompt --close-from --chdir --chroot --role --type --command-timeout --other-user"),
		Shell:  list("-s -i --shell --login"), Assigns: true, Elevates: true,
	},
	"taskset":  {Flags: list("-c"), Operands: 1},
	"time":     {Flags: list("-p -v"), Values: list("-f -o --format --output")},
	"timeout":  {Flags: list("--foreground --preserve-status"), Values: list("-s -k --signal --kill-after"), Operands: 1},
	"trap":     {Joins: true},
	"unbuffer": {},
	"unshare":  {Values: list("-R -w -S -G --root --wd --setuid --setgid")},
	"valgrind": {},
	"watch":    {Values: list("-n -q --interval --equexit"), Joins: true},
	"xargs": {
		Flags:    list("-0 -r -t --null"),
		Values:   list("-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var"),
		Optional: list("-e -i -l"), Appends: true, HarmlessAlone: true,
	},
	"xvfb-run": {Flags: list("-a"), Values: list("-e -f -n -p -s -w --error-file --auth-file --server-num --server-args --wait")},

	// Package and version managers.
	"npx": npmExec, "npm exec": npmExec, "npm x": npmExec,
	"pnpx": pnpmExec, "pnpm exec": pnpmExec, "pnpm dlx": pnpmExec,
	"yarn exec": {}, "yarn dlx": {Values: list("-p --package")},
	"bunx": bunExec, "bun x": bunExec,
	"uvx": uvRun, "uv run": uvRun,
	"conda run": condaRun, "mamba run": condaRun, "micromamba run": condaRun,
	"pipx run":   {Values: list("--spec --python")},
	"pixi run":   {Values: list("-e --environment --manifest-path")},
	"poetry run": {}, "pdm run": {}, "pipenv run": {}, "hatch run": {},
	"bundle exec": {}, "asdf exec": {}, "rbenv exec": {}, "pyenv exec": {},
	"direnv exec": {Operands: 1}, "rustup run": {Operands: 1},

	// Tools that wrap a project's commands.
	"nyc": coverage, "c8": coverage,
	"cross-env":    {Assigns: true},
	"dotenv":       {Values: list("-e -f -v")},
	"concurrently": {Lines: true},
	"hyperfine":    {Lines: true},
}
