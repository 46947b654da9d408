package board

import (
	"strings"
	"testing"

	"runboard/backend/api"
)

// discussed makes a card with the answered Q1 and Q2, and gives its body as it was before Q1 had an answer.
func discussed(t *testing.T, at place) (p project, stale string) {
	title := map[api.BoardFormat]string{api.FormatSpeccify: "# A\r\n"}[at.format]
	p = newProject(t, at.path, "---\r\nid: a\r\ntitle: A\r\n---\r\n"+title+"Plan\r\n")
	stale = p.edit("a", Edit{Question: "Drop the table?"}).Body()
	p.edit("a", Edit{Answer: &Answer{"Q1", "Not yet.\n\n- [ ] ask first"}})
	p.edit("a", Edit{Question: "Now?"})
	p.edit("a", Edit{Answer: &Answer{"Q2", "No."}})
	return p, stale
}

func TestNewBodyKeepsQuestionsAndAnswers(t *testing.T) {
	const item = "- [ ] drop the table\n"
	unmarked := func(body string) string { return strings.ReplaceAll(body, "\n"+answerEnd+"\n", "") }
	for name, c := range map[string]struct {
		body func(now, stale string) string
		want string
	}{
		"without them":     {func(_, _ string) string { return "New" }, "New\n"},
		"empty":            {func(_, _ string) string { return "" }, ""},
		"unclosed code":    {func(_, _ string) string { return "```\nx" }, "```\nx\n```\n"},
		"stale copy":       {func(_, stale string) string { return strings.Replace(stale, "Plan", "New", 1) }, "New\n"},
		"stale and longer": {func(_, stale string) string { return stale + item }, "Plan\n\n" + item},
		"appended":         {func(now, _ string) string { return now + item }, "Plan\n\n" + item},
		"appended closely": {func(now, _ string) string { return strings.TrimSpace(now) + " " + item }, "Plan\n\n" + item},
		"marker left out":  {func(now, _ string) string { return unmarked(now) + item }, "Plan\n\n" + item},
		"new section":      {func(now, _ string) string { return now + "\n## Notes\nMore\n" }, "Plan\n\n## Notes\nMore\n"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, at := range places {
				p, stale := discussed(t, at)
				before := p.card("a")
				after := p.edit("a", Edit{Body: new(c.body(before.Body(), stale))})
				equal(t, after.Questions, before.Questions)
				equal(t, after.Description(), c.want)
				equal(t, strings.Count(after.text, "\n"), strings.Count(after.text, "\r\n"))
			}
		})
	}
}

func TestTextAppendedToTheFileIsNoPartOfTheLastAnswer(t *testing.T) {
	p, _ := discussed(t, places[0])
	p.write(places[0].path, p.text(places[0].path)+"- [x] drop the table\n")
	card := p.card("a")
	equal(t, []any{card.Questions[1].Answer, card.Description(), *card.Checklist},
		[]any{"No.", "Plan\n\n- [x] drop the table\n", api.Progress{Done: 1, Total: 1}})
}

func TestQuestionGivesAnUntitledCardNoTitle(t *testing.T) {
	p := newProject(t, places[1].path, "---\n---\nPlan\n")
	equal(t, p.edit("a", Edit{Question: "Why?"}).Title, "a")
}

func TestBodyCanAskButNotAnswer(t *testing.T) {
	p, _ := discussed(t, places[0])
	card := p.edit("a", Edit{Body: new("Plan\n## Questions\n### Q3 · open\nWhen?\n")})
	equal(t, []any{len(card.Questions), card.Questions[1].Answer, card.Questions[2].Text, strings.Contains(card.text, "open_question: Q3")},
		[]any{3, "No.", "When?", true})
	for _, body := range []string{
		strings.Replace(card.Body(), "No.", "Yes.", 1), strings.Replace(card.Body(), "ask first", "ask firstly", 1),
		card.Body() + "### A3 · bo\nAt once.\n",
	} {
		refused(t, p.Update(card, Edit{Body: &body}), api.CodeInvalid)
	}
}

func TestQuestionsStayWhereTheyAre(t *testing.T) {
	for _, body := range []string{
		"- [ ] a\n\n## Questions\n\n### Q1 · open\nWhy?\n\n## Later\nText\n",
		"- [ ] a\n\n## Questions\n\nSome words\n\n### Q1 · open\nWhy?\n\n### A1\nSo.\n",
	} {
		p := newProject(t, places[0].path, "---\nid: a\ntitle: A\n---\n"+body)
		ticked := strings.Replace(p.card("a").Description(), "[ ]", "[x]", 1)
		card := p.edit("a", Edit{Body: &ticked})
		equal(t, []string{card.Body(), card.Description()}, []string{strings.Replace(body, "[ ]", "[x]", 1), ticked})
	}
}
