package board

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"runboard/backend/api"
)

// Description is the Body without its questions and answers.
func (c *Card) Description() string { return descriptionOf(c.Body()) }

func descriptionOf(body string) string {
	return withoutEntries(body, findQuestions(body).entries, nil)
}

// withoutEntries cuts entries out of a body, and the Questions heading above
// them. The text in kept, by the entry's index, takes an entry's place.
func withoutEntries(body string, entries []entry, kept map[int]string) string {
	if len(entries) == 0 {
		return body
	}
	var rest strings.Builder
	at := 0
	for i, cut := range entries {
		rest.WriteString(body[at:cut.section] + kept[i])
		at = cut.end
	}
	switch {
	case at < len(body):
		return rest.String() + body[at:]
	case isBlank(rest.String()):
		return ""
	}
	return strings.TrimRight(rest.String(), "\n") + "\n"
}

// splitBody takes apart a body that is to replace old. The writer may have left
// out old's questions and answers, or sent back a copy of some of them. Copies
// are dropped, and text that was appended to one belongs to the description.
// Asked holds the questions that old does not have yet.
func splitBody(body, old string) (description, asked string, err error) {
	known, sent := findQuestions(old).entries, findQuestions(body).entries
	appended := map[int]string{}
	for i, given := range sent {
		text := body[given.text:given.textEnd]
		sameID := func(other entry) bool { return other.id == given.id }
		if given.id[0] == 'Q' && !slices.ContainsFunc(known, sameID) {
			asked += "\n" + strings.TrimRight(body[given.start:given.textEnd], "\n") + "\n"
			continue
		}
		copied := -1
		for _, original := range known {
			if sameID(original) {
				copied = max(copied, copiedLength(text, old[original.text:original.textEnd]))
			}
		}
		if copied < 0 {
			return "", "", api.Errorf(api.CodeInvalid,
				"The body's %s is not as the card has it, so nothing was changed. Questions and answers cannot be changed through the body. Leave them out of it, and they are kept.", given.id)
		}
		rest := strings.TrimLeft(text[copied:], " \t")
		appended[i] = rest[skipBlank(rest, 0):]
	}
	return withoutEntries(body, sent, appended), asked, nil
}

// copiedLength is the length of the start of text that repeats original,
// whatever its spacing. It is -1 if text does not start so.
func copiedLength(text, original string) int {
	rest := text
	for word := range strings.FieldsSeq(original) {
		var found bool
		rest, found = strings.CutPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), word)
		if !found {
			return -1
		}
	}
	length := len(text) - len(rest)
	last, _ := utf8.DecodeLastRuneInString(text[:length])
	next, _ := utf8.DecodeRuneInString(rest)
	if unicode.In(last, unicode.L, unicode.N) && unicode.In(next, unicode.L, unicode.N) {
		return -1 // "Not yet" is no copy of "No".
	}
	return length
}

// withEntriesOf adds the questions and answers of old to a description, and then
// the newly asked ones. They go before the heading that followed them in old if
// the description still has it, and otherwise at the end.
func withEntriesOf(old, description, asked string) string {
	found := findQuestions(old)
	var entries strings.Builder
	for _, each := range found.entries {
		entries.WriteString(old[each.start:each.end])
	}
	block := strings.TrimRight(entries.String(), "\n") + "\n"
	if asked != "" {
		block += closeFence(block) + asked
	}
	at := findQuestions(description).end
	if at < 0 {
		block, at = "## Questions\n\n"+block, len(description)
		follower, _ := lineAt(old, found.end)
		for line := range prose(description, 0) {
			if follower != "" && line.text == follower {
				at = line.start
				break
			}
		}
	}
	if at < len(description) {
		block += closeFence(block)
	}
	return insertBlock(description, at, block, "\n")
}
