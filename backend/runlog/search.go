package runlog

import (
	"bytes"
	"regexp"
	"slices"

	"runboard/backend/api"
)

const matchLimit = 200

var (
	errorHints = [][]byte{[]byte("err"), []byte("fail"), []byte("fatal"), []byte("panic"), []byte("exception"),
		[]byte("traceback"), []byte("not "), []byte("denied"), []byte("fault"), []byte("undefined"), []byte("✗"), []byte("✖")}
	errorPattern = regexp.MustCompile(`(^|[^\w/.-])(errors?|err!|fail(ed|ure|ures)?|fatal|panic(ked)?|traceback)($|[^\w/.-]|\.(\s|$))` +
		`|\w(error|exception):|\bexception in\b|^\s*(not ok\b|[✗✖])|command not found|: not found|permission denied|segmentation fault|: undefined`)
	// allClear matches what only sounds like an error: a count of none, or the name of a test that runs or passed.
	allClear = regexp.MustCompile(`\b(0|no|without) (errors?|fail\w*)|\b(errors?|fail\w*)\s*[:=]\s*0\b|^\s*(=== run|--- pass|ok\b|pass\b|[✓✔]).*`)
)

// Search finds the lines that hold a text, in any case, or the first that looks like an error.
func (l *Logs) Search(input api.LogSearchInput) (api.LogMatches, error) {
	found := api.LogMatches{Matches: []api.LogMatch{}}
	v, err := l.view(input.RunID)
	if err != nil || input.Text == "" && !input.FirstError {
		return found, err
	}
	needle := bytes.ToLower([]byte(input.Text))
	find := func(lower []byte) int { return bytes.Index(lower, needle) }
	if input.FirstError {
		find = findError
	}
	var last int64
	err = v.eachLine(1, func(ln line) bool {
		if ln.gap > 0 || ln.number == last {
			return true
		}
		text := plainLine(ln.raw)
		at := find(bytes.ToLower(text))
		if at < 0 {
			return true
		}
		if found.More = len(found.Matches) == matchLimit; found.More {
			return false
		}
		last = ln.number
		found.Matches = append(found.Matches, api.LogMatch{Line: ln.number, Offset: ln.offset, Text: around(string(text), at, matchLength)})
		return !input.FirstError
	})
	return found, err
}

func findError(lower []byte) int {
	if !slices.ContainsFunc(errorHints, func(hint []byte) bool { return bytes.Contains(lower, hint) }) {
		return -1
	}
	if match := errorPattern.FindIndex(allClear.ReplaceAll(lower, nil)); match != nil {
		return match[0]
	}
	return -1
}
