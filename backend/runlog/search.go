package runlog

import (
	"bytes"

	"runboard/backend/api"
)

const matchLimit = 200

// Search finds the lines that hold a text, in any case, or the first that looks like an error.
func (l *Logs) Search(input api.LogSearchInput) (api.LogMatches, error) {
	found := api.LogMatches{Matches: []api.LogMatch{}}
	v, err := l.view(input.RunID)
	if err != nil || input.Text == "" && !input.FirstError {
		return found, err
	}
	if input.FirstError {
		found.Matches, err = v.firstError()
		return found, err
	}
	needle := bytes.ToLower([]byte(input.Text))
	var last int64
	err = v.eachLine(1, func(ln line) bool {
		if ln.gap > 0 || ln.number == last {
			return true
		}
		text := plainLine(ln.raw)
		at := bytes.Index(bytes.ToLower(text), needle)
		if at < 0 {
			return true
		}
		found.More = len(found.Matches) == matchLimit
		if found.More {
			return false
		}
		last = ln.number
		found.Matches = append(found.Matches, matchAt(ln, text, at))
		return true
	})
	return found, err
}

// matchAt describes a line by the part of its plain text around the byte at.
func matchAt(ln line, text []byte, at int) api.LogMatch {
	return api.LogMatch{Line: ln.number, Offset: ln.offset, Text: around(string(text), at, matchLength)}
}
