package secrets

import (
	"bytes"
	"slices"
)

// span is a stretch of a text, in bytes.
type span struct{ start, end int }

// find lists every occurrence of the values, overlapping ones too, in order.
// Escape sequences inside one do not hide it, because readers never see them.
func find(text []byte, values [][]byte) []span {
	if len(values) == 0 {
		return nil
	}
	spans := findExact(text, values)
	if sequences := escapes(text); sequences != nil {
		visible := withoutEscapes(text, sequences)
		for _, found := range findExact(visible.text, values) {
			spans = append(spans, span{visible.source(found.start), visible.source(found.end-1) + 1})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

func findExact(text []byte, values [][]byte) (spans []span) {
	for _, value := range values {
		for from := 0; ; from++ {
			at := bytes.Index(text[from:], value)
			if at < 0 {
				break
			}
			from += at
			spans = append(spans, span{from, from + len(value)})
		}
	}
	return spans
}

func replace(text []byte, spans []span) []byte {
	masked, _ := replaceUpTo(text, spans, 0, len(text))
	return masked
}

// replaceUpTo gives the masked form of text[:cut], whose first covered bytes
// belong to a mask that was written earlier. It also says how far the masks
// reach, which may be past cut. Colour codes inside a value follow its mask, so
// that the text after it keeps its colour.
func replaceUpTo(text []byte, spans []span, covered, cut int) (masked []byte, reach int) {
	if covered == 0 && len(spans) == 0 {
		return text[:cut], 0
	}
	masked, reach = appendStyles(nil, text[:min(covered, cut)]), covered
	for _, found := range spans {
		if found.start >= cut {
			break
		}
		if found.start >= reach {
			masked, reach = append(append(masked, text[reach:found.start]...), Mask...), found.start
		}
		if found.end > reach {
			masked, reach = appendStyles(masked, text[min(reach, cut):min(found.end, cut)]), found.end
		}
	}
	return append(masked, text[min(reach, cut):cut]...), reach
}

// possibleStart measures the longest ending of text that is an unfinished value.
func possibleStart(text []byte, values [][]byte) int {
	longest := 0
	for _, value := range values {
		for n := min(len(value)-1, len(text)); n > longest; n-- {
			if text[len(text)-n] == value[0] && bytes.HasSuffix(text, value[:n]) {
				longest = n
			}
		}
	}
	return longest
}
