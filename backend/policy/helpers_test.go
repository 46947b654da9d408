package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/internal/scratchtest"
	"runboard/backend/policy"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project makes the project that testdata/cases.jsonl assumes, with links that lead in and out.
func project(t testing.TB) policy.Scope {
	t.Helper()
	base := scratchtest.Dir(t)
	root, bin := filepath.Join(base, "project"), filepath.Join(base, "bin")
	for _, dir := range []string{"project/sub/deep", "project/.agent", "project/.git", "elsewhere/inner", "bin"} {
		must(t, os.MkdirAll(filepath.Join(base, dir), 0o755))
	}
	for _, file := range []string{"project/a.txt", "project/b.txt", "project/sub/c.txt", "project/tool", "bin/uname", "bin/ls"} {
		must(t, os.WriteFile(filepath.Join(base, file), nil, 0o755))
	}
	for link, target := range map[string]string{
		"out": "../elsewhere/inner", "in": "sub/deep", "dangling": "../missing", "hooks": ".git", "loop": "loop",
		"sub/up": "../..", ".mcp.json": "sub/servers.json",
	} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	return policy.Scope{Root: root, Env: []string{"PATH=.::" + bin, "HOME=" + base}}
}

// rules reads "ls, !rm, ?git push": ! denies, ? asks, = is exact, > may write, 1 covers one run.
func rules(list string) []api.Rule {
	var all []api.Rule
	for text := range strings.SplitSeq(list, ", ") {
		pattern := strings.TrimLeft(text, "!?=>1")
		has := func(flag string) bool { return strings.Contains(text[:len(text)-len(pattern)], flag) }
		rule := api.Rule{Pattern: pattern, Decision: api.DecisionAllow, Exact: has("="), Writes: has(">"), Once: has("1")}
		if has("!") {
			rule.Decision = api.DecisionDeny
		} else if has("?") {
			rule.Decision = api.DecisionAsk
		}
		if pattern != "" {
			all = append(all, rule)
		}
	}
	return all
}

func expect(t *testing.T, set *policy.Set, scope policy.Scope, line string, want api.Outcome) policy.Judgement {
	t.Helper()
	got := set.Decide(line, scope)
	if got.Verdict.Verdict != want {
		t.Errorf("%.200q: got %s, want %s (%s)", line, got.Verdict.Verdict, want, got.Reason)
	}
	var joined strings.Builder
	marked := false
	for _, segment := range got.Segments {
		joined.WriteString(segment.Text)
		marked = marked || segment.Marked
	}
	if joined.String() != line || got.Reason == "" || want != api.OutcomeInvalid && marked == (want == api.OutcomeRun) {
		t.Errorf("%.200q: segments %.200v, reason %q", line, got.Segments, got.Reason)
	}
	return got
}
