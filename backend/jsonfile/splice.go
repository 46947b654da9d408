package jsonfile

import "strings"

const whitespace = " \t\r\n"

// entry is the place of an item or a member in the text.
type entry struct {
	// gap is where the whitespace and comments before it begin.
	gap, start, end int
	// comma is the offset of the comma after it, or -1.
	comma int
}

func (n Node) entry(i int) entry {
	value := n.child(i).value
	first := value
	if n.Kind() == Object {
		first = &n.members()[i].Name
	}
	e := entry{gap: first.StartOffset - len(first.BeforeExtra), start: first.StartOffset, end: value.EndOffset, comma: -1}
	if i < n.length()-1 || value.AfterExtra != nil {
		e.comma = e.end + len(value.AfterExtra)
	}
	return e
}

func (s *source) withRoot(fresh Node) string {
	style, text := s.style(), s.text
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += style.newline
	}
	return text + style.render(fresh, "", true) + style.newline
}

func (s *source) withReplaced(parent, old, fresh Node) string {
	spread := multiline(old) || old.length() == 0 && (!parent.Exists() || multiline(parent))
	start, end := old.value.StartOffset, old.value.EndOffset
	return s.text[:start] + s.style().render(fresh, s.indentAt(start), spread) + s.text[end:]
}

// withAdded adds the entries of fresh to container, which is of the same kind. An empty container takes only one.
func (s *source) withAdded(parent, container, fresh Node) string {
	count := container.length()
	if count == 0 {
		return s.withFirst(parent, container, fresh)
	}
	style, last, sibling := s.style(), container.entry(count-1), container.child(count-1)
	at, commaBefore, commaAfter := last.end, ",", ""
	if last.comma >= 0 {
		at, commaBefore, commaAfter = last.comma+1, "", ","
	}
	lead, indent, spread := style.space, s.indentAt(last.start), multiline(sibling)
	if _, ownLine := s.lineBreakBefore(last); ownLine {
		lead = style.newline + indent
		spread = spread || sibling.Kind() != Object || sibling.length() == 0
		if end, ok := s.lineEnd(at); ok {
			at = end
		}
	}
	entries := make([]string, fresh.length())
	for i := range entries {
		entries[i] = lead + style.renderEntry(fresh, i, indent, spread)
	}
	added := strings.Join(entries, ",") + commaAfter
	return s.text[:last.end] + commaBefore + s.text[last.end:at] + added + s.text[at:]
}

// withFirst fills an empty container so that withRemoved can tell what was inside before.
func (s *source) withFirst(parent, container, fresh Node) string {
	style := s.style()
	at := container.value.StartOffset + 1
	inside := s.text[at : container.value.EndOffset-1]
	outer := s.indentAt(at)
	indent := outer + style.indent
	line := style.newline + indent + style.renderEntry(fresh, 0, indent, true)
	content := strings.TrimRight(inside, whitespace)

	var added string
	switch {
	case inside == "" && !flat(fresh) && (!parent.Exists() || multiline(parent)):
		added = line + style.newline + outer
	case inside == "":
		added = style.renderEntry(fresh, 0, outer, false)
	case !strings.Contains(inside[len(content):], "\n"):
		added = " " + style.renderEntry(fresh, 0, outer, false)
	case content == "":
		at, _ = s.lineEnd(at)
		added = line + style.newline
	default:
		at, _ = s.lineEnd(at + len(content))
		added = line
	}
	return s.text[:at] + added + s.text[at:]
}

func (s *source) withRemoved(container Node, i int) string {
	e, last := container.entry(i), i == container.length()-1
	from, to, kept := e.start, e.end, ""
	if e.comma >= 0 {
		to = e.comma + 1
		if between := s.text[e.end:e.comma]; !blank(between) {
			kept = between
		}
	}
	lineBreak, ownLine := s.lineBreakBefore(e)
	lineEnd, endsLine := s.lineEnd(to)
	switch {
	case kept != "":
	case ownLine && endsLine && blank(s.text[to:lineEnd]):
		from, to = lineBreak, lineEnd
	case ownLine && last && !endsLine && !strings.Contains(s.text[e.gap:e.start], "//"):
		from = lineBreak
	case !ownLine && (last || endsLine):
		from = len(strings.TrimRight(s.text[:from], " \t"))
	default:
		to = len(s.text) - len(strings.TrimLeft(s.text[to:], " \t"))
	}
	before, after := s.text[:from], kept+s.text[to:]
	if last && i > 0 && e.comma < 0 {
		comma := container.entry(i - 1).comma
		before = before[:comma] + before[comma+1:]
	}
	if container.length() == 1 && ownLine && endsLine {
		after = closeUp(before[container.value.StartOffset+1:], after)
	}
	return before + after
}

// closeUp drops the line break that only the removed entry needed before the closing bracket.
func closeUp(insideBefore, after string) string {
	rest := strings.TrimLeft(after, whitespace)
	if !blank(insideBefore) || rest[0] == '/' {
		return after
	}
	if strings.Count(after[:len(after)-len(rest)], "\n") == 1 {
		return rest
	}
	_, after, _ = strings.Cut(after, "\n")
	return after
}

// lineBreakBefore finds the line end before an entry that starts its line.
func (s *source) lineBreakBefore(e entry) (offset int, ok bool) {
	gap, ok := strings.CutSuffix(strings.TrimRight(s.text[e.gap:e.start], " \t"), "\n")
	return e.gap + len(strings.TrimSuffix(gap, "\r")), ok
}

// lineEnd finds the next line end if only spaces and comments come before it.
func (s *source) lineEnd(offset int) (end int, ok bool) {
	for offset < len(s.text) {
		rest := s.text[offset:]
		switch next := commentEnd(s.text, offset); {
		case rest[0] == '\n' || strings.HasPrefix(rest, "\r\n"):
			return offset, true
		case next > offset:
			offset = next
		case blank(rest[:1]):
			offset++
		default:
			return offset, false
		}
	}
	return offset, false
}

// indentAt is the indentation of the line that holds offset.
func (s *source) indentAt(offset int) string {
	line := s.text[strings.LastIndexByte(s.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func blank(text string) bool { return strings.Trim(text, whitespace) == "" }
