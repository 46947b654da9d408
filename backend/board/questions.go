package board

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// answerEnd follows an answer that would otherwise end the file, so that text
// which someone appends to the file does not become part of the answer.
const answerEnd = "<!-- ANSWER:END -->"

// questions is a body's Questions section.
type questions struct {
	asked []question
	// entries are the questions and the answers, in the order written.
	entries []entry
	// end is where the section ends, or -1 if there is none.
	end     int
	highest int
}

type question struct {
	api.Question
	number int
	// end is where its text ends, and so where its answer goes.
	end int
}

// entry is a question or an answer. Its numbers are offsets in the body.
type entry struct {
	// id is "Q1", "A1" and so on.
	id string
	// section is where the Questions heading starts if that comes directly before the entry, and otherwise equals start.
	section, start int
	// text and textEnd span what stands under its heading.
	text, textEnd int
	// end lies past the entry's answerEnd line, if it has one.
	end int
}

var (
	entryHeading = lazyregexp.New(`^([QqAa])(\d{1,9})\b(.*)`)
	entryTime    = lazyregexp.New(`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?`)
	settled      = lazyregexp.New(`(?i)^\W*(answered|resolved|closed)\b`)
)

func findQuestions(body string) questions {
	found := questions{end: -1}
	answers := map[int]string{}
	var match []string // the parts of the heading of the entry being read
	var open entry
	closeEntry := func(textEnd, end int) {
		if match == nil {
			return
		}
		number, _ := strconv.Atoi(match[2])
		open.id, open.textEnd, open.end = fmt.Sprint(strings.ToUpper(match[1]), number), textEnd, end
		found.entries = append(found.entries, open)
		text := strings.TrimSpace(normalize(body[open.text:textEnd]))
		found.highest = max(found.highest, number)
		if strings.EqualFold(match[1], "A") {
			answers[number] = text
		} else {
			asked := api.Question{ID: open.id, Asked: entryTime.FindString(match[3]), Text: text, Open: !settled.MatchString(match[3])}
			if text == "" {
				asked.Text = strings.Trim(match[3], " ·:|-")
			}
			found.asked = append(found.asked, question{asked, number, textEnd})
		}
		match = nil
	}
	inside := false
	var section span
	for line := range prose(body, 0) {
		level, words := heading(line.text)
		switch {
		case level == 2 && strings.EqualFold(words, "Questions"):
			closeEntry(line.start, line.start)
			inside, section, found.end = true, line, len(body)
		case inside && (level == 1 || level == 2 || strings.HasPrefix(line.text, "<!-- SECTION:")):
			closeEntry(line.start, line.start)
			inside, found.end = false, line.start
		case inside && strings.HasPrefix(line.text, answerEnd):
			after := strings.TrimLeft(body[line.start+len(answerEnd):], " \t")
			closeEntry(line.start, skipBlank(body, len(body)-len(after)))
		case inside && level == 3 && entryHeading.MatchString(words):
			closeEntry(line.start, line.start)
			match, open = entryHeading.FindStringSubmatch(words), entry{section: line.start, start: line.start, text: line.end}
			if skipBlank(body, section.end) == line.start {
				open.section = section.start
			}
		}
	}
	closeEntry(len(body), len(body))
	for i, asked := range found.asked {
		if answer, ok := answers[asked.number]; ok {
			found.asked[i].Open, found.asked[i].Answer = false, answer
		}
	}
	return found
}

func (q questions) oldestOpen() string {
	for _, asked := range q.asked {
		if asked.Open {
			return asked.ID
		}
	}
	return ""
}

func addQuestion(body, text string, now time.Time, eol string) string {
	found := findQuestions(body)
	block := fmt.Sprintf("### Q%d · open · %s\n\n%s", found.highest+1, timestamp(now), contain(text))
	if found.end < 0 {
		return insertBlock(body, len(body), "## Questions\n\n"+block, eol)
	}
	return insertBlock(body, found.end, block, eol)
}

func addAnswer(body string, answer Answer, now time.Time, eol string) (string, error) {
	for _, asked := range findQuestions(body).asked {
		if !strings.EqualFold(asked.ID, answer.Question) {
			continue
		}
		if !asked.Open {
			return "", api.Errorf(api.CodeConflict, "%s has been answered already. Open the card to read the answer.", asked.ID)
		}
		// "bo", for business owner, is the formats' name for the person who answers.
		block := fmt.Sprintf("### A%d · bo · %s\n\n%s", asked.number, timestamp(now), contain(answer.Text))
		if asked.end == len(body) {
			block += "\n" + answerEnd + "\n"
		}
		return insertBlock(body, asked.end, block, eol), nil
	}
	return "", api.Errorf(api.CodeNotFound, "The card has no question %.20q. Reload it to see its questions.", answer.Question)
}

// contain keeps text from ending its entry, so that a question cannot bring its own answer.
func contain(text string) string {
	text = strings.TrimSpace(strings.ReplaceAll(normalize(text), "\r", "\n")) + "\n"
	var contained strings.Builder
	var code fence
	for line := range strings.Lines(text) {
		if level, _ := heading(line); !code.holds(line) && (level > 0 || strings.HasPrefix(line, "<!-- ")) {
			contained.WriteByte('\\')
		}
		contained.WriteString(line)
	}
	return contained.String() + closeFence(text)
}

// insertBlock adds whole lines, set off by blank ones.
func insertBlock(body string, at int, block, eol string) string {
	before, lead := normalize(body[:at]), ""
	if before != "" && !strings.HasSuffix(before, "\n") {
		lead = "\n"
	}
	lead += closeFence(before)
	if before != "" && !strings.HasSuffix(before+lead, "\n\n") {
		lead += "\n"
	}
	if at < len(body) {
		block += "\n"
	}
	return body[:at] + strings.ReplaceAll(lead+block, "\n", eol) + body[at:]
}

func timestamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
