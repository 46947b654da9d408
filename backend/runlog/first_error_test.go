package runlog

import (
	"testing"

	"runboard/backend/api"
)

func TestALogDoesNotOpenAtAPassingTest(t *testing.T) {
	l := open(t, 1<<20, 1<<30)
	for runner, c := range map[string]struct{ passing, failure string }{
		"pytest":                          {"t.py::TestError::test_a PASSED [ 10%]\nt.py::test_b[ValueError: no] PASSED\n[gw0] [ 20%] PASSED t.py::test_c[error]", "t.py::test_d FAILED [ 30%]"},
		"unittest":                        {"Raises an error: no total ... ok", "test_b (t.Cart) ... FAIL"},
		"cargo":                           {"test error::tests::parses ... ok\ntest errors::slow ... ignored", "test cart::total ... FAILED"},
		"rustc":                           {"   Compiling error v1.0.0", "error[E0308]: mismatched types"},
		"go":                              {"=== PAUSE TestA/error:_x\n=== CONT  TestA\n--- SKIP: TestB (an error: x)", "    --- FAIL: TestC (0.00s)"},
		"jest":                            {"  error handling\n    √ shows an error: no total\n    ○ skipped fails", "    ✕ adds up (3 ms)"},
		"vitest":                          {"stderr | a.test.ts > reports an error\nweb:test:  ✓ throws TypeError: x", "   × adds up 3ms"},
		"node":                            {"▶ error handling\n# Subtest: throws TypeError: x\nok 1 - throws TypeError: x\nnot ok 2 - later # TODO", "not ok 3 - adds up"},
		"rspec":                           {"Cart\n  raises an error when empty", "  adds up (FAILED - 1)"},
		"gtest":                           {"[ RUN      ] Error.Parses\n[       OK ] Cart.ParseError: x", "[  FAILED  ] Cart.Total (0 ms)"},
		"bun":                             {"(pass) shows an error: no total", "(fail) adds up"},
		"dotnet":                          {"  Passed Shows an error: no total [1 ms]", "  Failed Cart.Total [2 ms]"},
		"tsc":                             {"checking error handling", "a.ts(3,1): error TS1005: ';' expected."},
		"a summary that is the only sign": {"t.py::test_b[error] PASSED", "Tests: 1 failed, 2 passed"},
	} {
		record(l, runner, c.passing+"\n"+c.failure+"\nan error in all\n", "")
		got := must(l.Search(api.LogSearchInput{RunID: runner, FirstError: true})).Matches
		if len(got) != 1 || got[0].Text != c.failure {
			t.Errorf("%s opens at %+v", runner, got)
		}
	}
}
