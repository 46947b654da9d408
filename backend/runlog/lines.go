package runlog

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

const (
	// A line longer than partLimit is visited in parts, which overlap so that no short match is cut in two.
	partLimit   = 1 << 20
	partOverlap = 1 << 10
	// matchLength is how much of a matching line is shown.
	matchLength = 500
)

// line is a line of a log without its line end, valid during one visit.
type line struct {
	number, offset int64
	raw            []byte
	// more is set on each part of a long line but the last.
	more bool
	// gap, if not 0, stands for that many bytes that were not kept before line number.
	gap int64
}

// eachLine visits the lines from number on, until visit returns false.
func (v *view) eachLine(from int64, visit func(line) bool) error {
	var current line
	var position int64
	var carried []byte
	emit := func(raw []byte, more bool) bool {
		current.raw, current.more = raw, more
		return current.number < from || visit(current)
	}
	for i, p := range v.pieces {
		if i+1 < len(v.pieces) && v.pieces[i+1].Line+1 < from {
			position = p.end()
			continue
		}
		data, err := v.load(p)
		if err != nil {
			return err
		}
		if len(data) == 0 {
			continue
		}
		if gap := p.Start - position; gap > 0 || current.number == 0 {
			if len(carried) > 0 && !emit(wholeRunes(carried), false) {
				return nil
			}
			current, carried = line{number: p.Line + 1, offset: p.Start}, carried[:0]
			if gap > 0 && current.number >= from && !visit(line{number: current.number, gap: gap}) {
				return nil
			}
		}
		position = p.Start + int64(len(data))
		for {
			raw, rest, ended := bytes.Cut(data, []byte{'\n'})
			if !ended {
				break
			}
			if len(carried) > 0 {
				raw = append(carried, raw...)
				carried = raw[:0]
			}
			if !emit(raw, false) {
				return nil
			}
			current, data = line{number: current.number + 1, offset: position - int64(len(rest))}, rest
		}
		if carried = append(carried, data...); len(carried) > partLimit {
			if !emit(wholeRunes(carried), true) {
				return nil
			}
			carried = append(carried[:0], fromWholeRune(carried[len(carried)-partOverlap:])...)
		}
	}
	if len(carried) > 0 {
		emit(carried, false)
	}
	return nil
}

// Lines reads a log as plain text from a line on, counted from 1. With grep, a
// regular expression or literal text, it gives only matching lines, with their
// numbers. nextLine continues the reading, and is 0 at the end.
func (l *Logs) Lines(runID string, fromLine int64, grep string) (text string, nextLine int64, err error) {
	v, err := l.view(runID)
	if err != nil {
		return "", 0, err
	}
	if v.pruned {
		return prunedNote, 0, nil
	}
	show := wholeLines()
	if grep != "" {
		show = matchingLines(grep)
	}
	var page strings.Builder
	room := textLimit
	err = v.eachLine(fromLine, func(ln line) bool {
		var shown string
		if ln.gap > 0 {
			shown = fmt.Sprintf("[… %d bytes of output before line %d were not kept …]\n", ln.gap, ln.number)
		} else if shown = show(ln); shown == "" {
			return true
		}
		// The first line always goes in, or the reader would never get past it.
		if length(shown) > room && ln.number > fromLine && page.Len() > 0 {
			nextLine = ln.number
			return false
		}
		shown = firstRunes(shown, room)
		page.WriteString(shown)
		room -= length(shown)
		return true
	})
	return page.String(), nextLine, err
}

// wholeLines shows every line; one that is longer than a page, by its start and its end.
func wholeLines() func(line) string {
	const half = (textLimit - 2*noteRoom) / 2
	var start string
	return func(ln line) string {
		if ln.more {
			if start == "" {
				start = firstRunes(string(plainLine(ln.raw)), half)
			}
			return ""
		}
		head, text := start, string(plainLine(ln.raw))
		start = ""
		if head == "" || bytes.ContainsRune(bytes.TrimRight(ln.raw, "\r"), '\r') {
			if length(text) <= 2*half {
				return text + "\n"
			}
			head = firstRunes(text, half)
		}
		return head + "[… the middle of this long line is left out; grep finds text in it …]" + lastRunes(text, half) + "\n"
	}
}

func matchingLines(grep string) func(line) string {
	literal := []byte(grep)
	var pattern *regexp.Regexp
	if regexp.QuoteMeta(grep) != grep {
		pattern, _ = regexp.Compile(grep) // one that is not valid is only literal
	}
	var last int64
	return func(ln line) string {
		if ln.number == last {
			return ""
		}
		text := plainLine(ln.raw)
		var at int
		if pattern != nil && pattern.Match(text) {
			at = pattern.FindIndex(text)[0]
		} else if at = bytes.Index(text, literal); at < 0 {
			return ""
		}
		last = ln.number
		return fmt.Sprintf("%d: %s\n", ln.number, around(string(text), at, matchLength))
	}
}
