package board

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"runboard/backend/api"
)

// questions is a body's Questions section.
type questions struct {
	asked []question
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

var (
	entryHeading = regexp.MustCompile(`^([QqAa])(\d{1,9})\b(.*)`)
	entryTime    = regexp.MustCompile(`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?`)
	settled      = regexp.MustCompile(`(?i)^\W*(answered|resolved|closed)\b`)
)

func findQuestions(body string) questions {
	found := questions{end: -1}
	answers := map[int]string{}
	var entry []string
	var entryAt int
	closeEntry := func(end int) {
		if entry == nil {
			return
		}
		number, _ := strconv.Atoi(entry[2])
		text := strings.TrimSpace(normalize(body[entryAt:end]))
		found.highest = max(found.highest, number)
		if strings.EqualFold(entry[1], "A") {
			answers[number] = text
		} else {
			asked := api.Question{ID: fmt.Sprint("Q", number), Asked: entryTime.FindString(entry[3]), Text: text, Open: !settled.MatchString(entry[3])}
			if text == "" {
				asked.Text = strings.Trim(entry[3], " ·:|-")
			}
			found.asked = append(found.asked, question{asked, number, end})
		}
		entry = nil
	}
	inside := false
	for line := range prose(body, 0) {
		level, words := heading(line.text)
		switch {
		case level == 2 && strings.EqualFold(words, "Questions"):
			closeEntry(line.start)
			inside, found.end = true, len(body)
		case inside && (level == 1 || level == 2 || strings.HasPrefix(line.text, "<!-- SECTION:")):
			closeEntry(line.start)
			inside, found.end = false, line.start
		case inside && level == 3 && entryHeading.MatchString(words):
			closeEntry(line.start)
			entry, entryAt = entryHeading.FindStringSubmatch(words), line.end
		}
	}
	closeEntry(len(body))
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
	entry := fmt.Sprintf("### Q%d · open · %s\n\n%s", found.highest+1, timestamp(now), contain(text))
	if found.end < 0 {
		return insertBlock(body, len(body), "## Questions\n\n"+entry, eol)
	}
	return insertBlock(body, found.end, entry, eol)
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
		entry := fmt.Sprintf("### A%d · bo · %s\n\n%s", asked.number, timestamp(now), contain(answer.Text))
		return insertBlock(body, asked.end, entry, eol), nil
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
