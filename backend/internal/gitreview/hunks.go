package gitreview

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

// Hunk is one part of a unified diff. As in git's headers, a side without lines starts at the line before it.
type Hunk struct {
	OldStart, OldCount, Start, Count int
	// Lines are the hunk without its header.
	Lines string
}

func (h Hunk) String() string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s", h.OldStart, h.OldCount, h.Start, h.Count, h.Lines)
}

var hunkHeader = lazyregexp.New(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n`)

func parseHunks(text string) (hunks []Hunk) {
	bodies := hunkHeader.Split(text, -1)
	for i, match := range hunkHeader.FindAllStringSubmatch(text, -1) {
		number := func(group int) int {
			value, _ := strconv.Atoi(cmp.Or(match[group], "1")) // A count of 1 is left out.
			return value
		}
		hunks = append(hunks, Hunk{number(1), number(2), number(3), number(4), bodies[i+1]})
	}
	return hunks
}

// joinHunks makes one hunk of a whole file's deletion and a whole file's addition.
func joinHunks(deletion, addition string) string {
	var joined Hunk
	for _, hunk := range parseHunks(deletion) {
		joined = hunk
	}
	for _, hunk := range parseHunks(addition) {
		joined.Start, joined.Count, joined.Lines = hunk.Start, hunk.Count, joined.Lines+hunk.Lines
	}
	if strings.TrimSpace(joined.Lines) == "" {
		return ""
	}
	return joined.String()
}

// Follow says where the lines from first to last are after some Edits, and whether an edit fell among them.
// Lines that were replaced give way to what replaced them, and lines that were deleted to the line before.
func Follow(edits []Hunk, first, last int) (newFirst, newLast int, changed bool) {
	newFirst, newLast = first, last
	for _, edit := range edits {
		// An insertion has no old lines, so it ends before it starts.
		start, end := edit.OldStart, edit.OldStart+edit.OldCount-1
		if edit.OldCount == 0 {
			start, end = edit.OldStart+1, edit.OldStart
		}
		if start > last {
			break
		}
		growth := edit.Count - edit.OldCount
		if end < first {
			newFirst, newLast = newFirst+growth, newLast+growth
			continue
		}
		changed = true
		if start <= first {
			newFirst = edit.Start
		}
		if end >= last {
			newLast = edit.Start + max(edit.Count-1, 0)
		} else {
			newLast += growth
		}
	}
	newFirst = max(newFirst, 1)
	return newFirst, max(newFirst, newLast), changed
}
