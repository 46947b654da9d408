package runlog

import (
	"bytes"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

func anyOf(patterns ...string) *lazyregexp.Regexp { return lazyregexp.New(strings.Join(patterns, "|")) }

// All of these are matched against a line in lower case.
var (
	// errorHints spare most lines the regular expressions. Every line that those match holds one.
	errorHints = bytes.Split([]byte("err,fail,fatal,panic,exception,traceback,not ,denied,fault,undefined,✗,✖,✕,✘,×"), []byte(","))

	// verdict matches the forms in which test runners, compilers and shells report a failure.
	verdict = anyOf(
		`^\s*(--- fail|fail(ed)?[\s:]|not ok\b|\(fail\)|\[ *(failed|error) *\]|[✗✖✕✘×]|\d+:\d+\s+error\s)`,
		`\.\.\. (fail(ed)?|error)$|::\S.* (failed|error)\b|\(failed - \d+\)`,
		`(error|exception)(\[\w+\]| [a-z]+\d+)?:(\s|$)|\b(err!|(fatal|panic):|panicked at|exception in\b|traceback \()`,
		`command not found|: not found|permission denied|segmentation fault|: undefined`,
	)
	// errorWord matches a mere mention, which may as well be the title of a group of tests.
	errorWord = lazyregexp.New(`(^|[^\w/.-])(errors?|fail(ed|ure|ures)?|fatal|panic(ked)?|traceback)($|[^\w/.-]|\.(\s|$))`)
	// allClear matches what only sounds like an error: a count of none, or a test that starts, passed or was skipped.
	allClear = anyOf(
		`\b(0|no|without) (errors?|fail\w*)|\b(errors?|fail\w*)\s*[:=]\s*0\b`,
		`^\s*(=== (run|pause|cont|name)|--- (pass|skip)|ok\b|pass\b|(passed|skipped) |\((pass|skip)\)|\[ *(run|ok|skipped) *\]).*`,
		`^\s*(# subtest:|std(out|err) \||[▶○↓]).*|[✓✔√].*`,
		`.*(\.\.\. (ok|ignored|skipped .*)$|::.* (passed|skipped|xfail)\b|%\] (passed|skipped|xfail) |# (todo|skip)\b).*`,
	)
)

// firstError finds the line at which a failed run's log should open: the first
// that reports a failure or, if there is none, the first that mentions one.
func (v *view) firstError() ([]api.LogMatch, error) {
	found := []api.LogMatch{}
	err := v.eachLine(1, func(ln line) bool {
		text := plainLine(ln.raw)
		lower := bytes.ToLower(text)
		if !slices.ContainsFunc(errorHints, func(hint []byte) bool { return bytes.Contains(lower, hint) }) {
			return true
		}
		lower = allClear.ReplaceAll(lower, nil)
		at := verdict.FindIndex(lower)
		certain := at != nil
		if !certain && len(found) == 0 {
			at = errorWord.FindIndex(lower)
		}
		if at != nil {
			found = []api.LogMatch{matchAt(ln, text, at[0])}
		}
		return !certain
	})
	return found, err
}
