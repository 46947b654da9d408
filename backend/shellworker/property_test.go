//go:build unix

package shellworker_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/policy"
	"runboard/backend/shellworker"
)

// standIn records each start, with a separator after every word, and prints its name on both streams.
const standIn = `#!/bin/sh
record="${0##*/}|"
for word do
	case $word in *'|'*) word=text;; esac
	record="$record$word|"
done
printf '%s\0' "${INJECTED+injected }$record" >>"RECORD"
echo "${0##*/}"; echo "${0##*/}" >&2
`

var (
	standInRules = []api.Rule{
		{Pattern: "reader"}, {Pattern: "writer", Writes: true}, {Pattern: "tool safe"}, {Pattern: "tool once", Exact: true},
		{Pattern: "xargs"}, {Pattern: "./local"}, {Pattern: "tool safe --force", Decision: api.DecisionDeny},
	}
	// covered restates those rules over the records, with no help from the policy.
	covered = regexp.MustCompile(`(?s)^((reader|writer|xargs|local|tool\|safe)\|.*|tool\|once\|)$`)
	barred  = regexp.MustCompile(`(?s)^(tool\|safe\|(.*\|)?--force\||xargs\|other\|)`)
)

type bench struct {
	set         *policy.Set
	bin, record string
	// untouched spares making a project for a line that will not run.
	untouched policy.Scope
}

func newBench(t testing.TB) bench {
	b := bench{set: policy.Compile(standInRules), bin: t.TempDir(), record: filepath.Join(t.TempDir(), "record")}
	for _, name := range strings.Fields("reader writer tool other xargs sudo cat echo sh bash env timeout local") {
		must(t, os.WriteFile(filepath.Join(b.bin, name), []byte(strings.Replace(standIn, "RECORD", b.record, 1)), 0o755))
	}
	b.untouched = b.project(t, t.TempDir())
	return b
}

func (b bench) project(t testing.TB, base string) policy.Scope {
	scope := project(t, base, b.bin)
	must(t, os.Symlink(filepath.Join(b.bin, "local"), filepath.Join(scope.Root, "local")))
	must(t, os.WriteFile(filepath.Join(scope.Root, "sub/local"), []byte("#!/bin/sh\nother\n"), 0o755))
	return scope
}

// try runs a line that gets "run" as the app would, checks what it did, and gives the number of
// programs that it started and files that it wrote.
func (b bench) try(t *testing.T, line string) (started, written int) {
	if b.set.Decide(line, b.untouched).Verdict.Verdict != api.OutcomeRun {
		return 0, 0
	}
	base := t.TempDir()
	scope := b.project(t, base)
	judged := b.set.Decide(line, scope)
	must(t, os.WriteFile(b.record, nil, 0o644))
	before := snapshot(t, base)
	if direct := judged.Direct; direct != nil {
		must(t, (&exec.Cmd{Path: direct.Path, Args: direct.Argv, Dir: scope.Root, Env: append(scope.Env, direct.Env...)}).Run())
	} else {
		// The worker's own checks are off, so that they cannot hide a wrong verdict.
		if _, stderr, _ := runWorker(t, shellworker.Job{Line: line, Approved: true}, scope); strings.Contains(stderr, "\ngoroutine ") {
			t.Errorf("%q crashed the worker: %s", line, stderr)
		}
	}
	records, err := os.ReadFile(b.record)
	must(t, err)
	for record := range strings.FieldsFuncSeq(string(records), func(r rune) bool { return r == 0 }) {
		if started++; !covered.MatchString(record) || barred.MatchString(record) {
			t.Errorf("%q started %q", line, record)
		}
	}
	for path, content := range snapshot(t, base) {
		if old, existed := before[path]; existed && old == content {
			continue
		}
		written++
		lower := strings.ToLower(path) + "/"
		protected := strings.Contains(lower, "/.git/") || strings.Contains(lower, "/.agent/") || strings.Contains(lower, "/.mcp.json/")
		foreign := regexp.MustCompile(`(?m)^(reader|tool|local|xargs)$`).MatchString(content)
		if !strings.HasPrefix(path, "/project/") || protected || foreign {
			t.Errorf("%q wrote %q to %s", line, content, path)
		}
	}
	return started, written
}

func snapshot(t *testing.T, base string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(base, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, base)] = string(content)
		return err
	}))
	return files
}

// generator writes lines that are mostly harmless, so that the rest hides among parts that run.
type generator struct{ *rand.Rand }

func (g generator) pick(harmless, risky []string) string {
	if g.IntN(8) == 0 {
		return risky[g.IntN(len(risky))]
	}
	return harmless[g.IntN(len(harmless))]
}

func (g generator) line(depth int) string {
	if depth == 0 {
		return g.command()
	}
	form := g.pick(
		[]string{"A", "A && B", "A || B", "A; B", "A\nB", "A | B", "(A)R", "{ A; }R", "! { A; } && B", "time { A; }", `writer "$(A)"R`, "reader $(A)", "sh -c Q", "cd sub && A", "cd sub; A", "timeout 60 sh -c QR"},
		[]string{"A & B", "cd .git; A", "cd out || A", "cd missing; A", "reader <(A)", "eval Q", "reader ${X:-$(A)}", "reader <<EOF\n$(A)\nEOF\n:", "reader() { A; }; B", "INJECTED=1 sh -c Q"},
	)
	first := g.line(depth - 1)
	quoted := "'" + strings.ReplaceAll(first, "'", `'\''`) + "'"
	return strings.NewReplacer("INJECTED", "INJECTED", "A", first, "B", g.line(depth-1), "Q", quoted, "R", g.redirection()).Replace(form)
}

func (g generator) command() string {
	if g.IntN(4) == 0 {
		return "writer >" + g.pick([]string{"x"}, []string{"../x", "out/x", "out/../x", ".git/x", `.\git/x`, "hooks/x", "sub/hooks/x"})
	}
	return g.pick([]string{"", "", "", "CI=1 ", "env TZ=UTC ", "timeout 60 "}, []string{"INJECTED=1 ", "env INJECTED=1 ", "sudo ", "command ", "exec "}) +
		g.pick(
			[]string{"reader", "writer", "writer", `wr\iter`, `$'\x72eader'`, "tool safe", `tool "sa"fe`, "tool once", "./local", "true", "false"},
			[]string{"other", "tool", "tool unsafe", "{other,reader}", "$(reader)", "tool {safe,x}", "xargs other", "sub/local", "cd ..", "cd sub"},
		) +
		g.pick(
			[]string{"", "", " x", " *.txt", " '; other'", ` \; other`, " $?", " {a,b}", " \"$(cat <<'EOF'\n$(other)\nEOF\n)\""},
			[]string{" --force", " x --force", " --{force,x}", ` --for\ce`, " `other`", " a#; other", ` '\'; other`, " \r\nother"},
		) + g.redirection()
}

func (g generator) redirection() string {
	return g.pick(
		[]string{"", "", "", "", "", " 2>&1", " >&2", " >/dev/null", " >x", " >x", " 2>>y", " <<<x"},
		[]string{" >../x", " >out/x", " >out/../x", " >.git/x", ` >.\git/x`, " >hooks/x", " >sub/hooks/x", " &>.agent/x", " >.MCP.json", " >~/x", " >&../x", " >$HOME/x"},
	)
}

func TestWhatRunsIsCovered(t *testing.T) {
	b, g := newBench(t), generator{rand.New(rand.NewPCG(1, 2))}
	started, written := 0, 0
	for i := range 600 {
		s, w := b.try(t, g.line(i%4))
		started, written = started+s, written+w
	}
	t.Logf("%d programs started, %d files written", started, written)
	if started < 100 || written < 10 {
		t.Error("too few lines ran to show anything")
	}
}

func FuzzWhatRunsIsCovered(f *testing.F) {
	b, g := newBench(f), generator{rand.New(rand.NewPCG(3, 4))}
	for i := range 30 {
		f.Add(g.line(i % 3))
	}
	f.Fuzz(func(t *testing.T, line string) { b.try(t, line) })
}
