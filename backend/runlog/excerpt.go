package runlog

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const (
	// endSize is enough raw output for an excerpt, even with heavy colouring.
	endSize = 64 << 10
	// noteRoom is set aside for the note in an excerpt's gap.
	noteRoom = 160

	prunedNote = "[This output was removed to keep all stored output within its limit.]\n"
)

// Excerpt is a run's output for a model: plain text, 10,000 characters at most.
type Excerpt struct {
	Stdout, Stderr string
	Truncated      bool
}

// Excerpt gives the start and the end of a run's output.
func (l *Logs) Excerpt(runID string) (Excerpt, error) {
	if w := l.writer(runID); w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		return excerptOf(&w.stdout, &w.stderr), nil
	}
	log, _, err := l.db.Log(runID)
	if log.Pruned {
		return Excerpt{Stdout: prunedNote, Truncated: true}, nil
	}
	return Excerpt{Stdout: log.Stdout, Stderr: log.Stderr, Truncated: log.Truncated}, err
}

// ends keeps the start and the end of one stream.
type ends struct {
	head  []byte
	tail  window // its offsets count from the end of head
	lines int64
}

func (e *ends) size() int64 { return int64(len(e.head)) + e.tail.end() }

func (e *ends) add(data []byte) {
	e.lines += countLines(data)
	n := min(len(data), endSize-len(e.head))
	e.head, data = append(e.head, data[:n]...), data[n:]
	if len(e.tail.data)+len(data) > 4*endSize {
		e.tail.keepLast(max(0, endSize-len(data)))
	}
	e.tail.data = append(e.tail.data, data...)
}

// plainEnds is a stream as plain text. Unless there is a gap, head is all of it.
type plainEnds struct {
	head, tail  string
	gap         bool
	size, lines int64
}

func (e *ends) plain() plainEnds {
	p := plainEnds{size: e.size(), lines: e.lines}
	if e.tail.start == 0 {
		p.head = plainText(slices.Concat(e.head, e.tail.data))
		return p
	}
	tail := fromWholeRune(e.tail.data)
	first, _, _ := bytes.Cut(tail, []byte{'\n'})
	redrawn := bytes.ContainsRune(bytes.TrimRight(first, "\r"), '\r')
	if redrawn && countLines(e.head)+countLines(tail) == e.lines {
		// All that is missing are earlier states of one progress bar.
		p.head = plainText(slices.Concat(e.head, tail))
		return p
	}
	p.head, p.tail, p.gap = plainText(wholeRunes(e.head)), plainText(tail), true
	return p
}

func (p plainEnds) wants() int {
	if p.gap {
		return textLimit
	}
	return length(p.head)
}

// excerptOf gives each stream half of the room, and whatever the other leaves.
func excerptOf(stdout, stderr *ends) Excerpt {
	out, errs := stdout.plain(), stderr.plain()
	outText, outCut := out.within(textLimit - min(errs.wants(), textLimit/2))
	errText, errCut := errs.within(textLimit - length(outText))
	return Excerpt{Stdout: outText, Stderr: errText, Truncated: outCut || errCut}
}

func (p plainEnds) within(room int) (text string, cut bool) {
	if !p.gap {
		if length(p.head) <= room {
			return p.head, false
		}
		p.tail = p.head
	}
	room -= noteRoom
	head := firstRunes(p.head, room*2/5)
	if end := strings.LastIndexByte(head, '\n'); end >= len(head)/2 {
		head = head[:end+1]
	}
	tail := lastRunes(p.tail, room-length(head))
	if end := strings.IndexByte(tail, '\n'); end >= 0 && end < len(tail)/2 {
		tail = tail[end+1:]
	}

	headLines := int64(strings.Count(head, "\n"))
	missing := "part of a long line"
	if lines := p.lines - headLines - int64(strings.Count(tail, "\n")); lines > 1 {
		missing = fmt.Sprintf("%d lines", lines)
	}
	if !strings.HasSuffix(head, "\n") {
		head += "\n"
	}
	return fmt.Sprintf("%s[… %s left out, of %d bytes in all; read_run with from_line=%d or grep reads it …]\n%s",
		head, missing, p.size, headLines+1, tail), true
}
