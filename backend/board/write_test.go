package board

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
)

func TestEditsKeepTheirSurroundings(t *testing.T) {
	for name, c := range map[string]struct {
		place         int
		edit          Edit
		before, after string
	}{
		"move": {0, Edit{Station: "Done", Order: new(7.0)},
			"\ufeff---\r\nStation:   Doing\r\nplan: x\n---\r\ncaf\xe9", "\ufeff---\r\nStation:   Done\r\nplan: x\norder: 7\r\n---\r\ncaf\xe9"},
		"another spelling": {0, Edit{Station: "Doing"}, "---\nstation: In Progress\n---\n", "---\nstation: In Progress\n---\n"},
		"body": {0, Edit{Body: new("caf\ufffd\n- [x] a\nend\n")},
			"---\r\n---\r\n\r\ncaf\xe9\n- [ ] a\r\nend\n", "---\r\n---\r\n\r\ncaf\xe9\n- [x] a\r\nend\n"},
		"body like front matter": {0, Edit{Body: new("---\nstation: Done\n---\n")}, "x\n", "---\nid: a\ntitle: a\n---\n---\nstation: Done\n---\n"},
		"line breaks": {0, Edit{Title: new("a\nstation: Done"), Labels: &[]string{"x\r\n---", "y\u2028z"}},
			"---\ntitle: t\n---\n", "---\ntitle: a station: Done\nlabels: x ---, y z\n---\n"},
		"spec title":                     {1, Edit{Title: new("New"), Body: new("Other")}, "---\n---\n#  Old \n\nText\n", "---\n---\n#  New \n\nOther\n"},
		"spec with text above its title": {1, Edit{Body: new("## Why\n")}, "---\n---\nAbove\n# Old\n", "---\n---\n# Old\n\n## Why\n"},
		"YAML": {2, Edit{Title: new("it's: 1"), Station: "Done", Actions: &[]string{"test"}},
			"---\ntitle: >-\n  a\n  # b\n# note\nstatus: 'a # b' # why\nlabels:\n  # first\n  - ui\n\nx: {a: 1}\n---\n",
			"---\ntitle: 'it''s: 1'\n# note\nstatus: Done # why\nlabels:\n  # first\n  - ui\n  - 'action:test'\n\nx: {a: 1}\n---\n"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, places[c.place].path, c.before)
			equal(t, updatedLine.ReplaceAllString(p.text(p.edit("a", c.edit).Path), ""), c.after)
		})
	}
}

func TestRefusedEditsWriteNothing(t *testing.T) {
	p := newProject(t, places[0].path, ticket("a", "Doing", ""))
	note := Event{Kind: api.TimelineNote, Summary: "x"}
	stale := p.card("a")
	refused(t, p.Update(stale, Edit{Title: new(" \n")}, note), api.CodeInvalid)
	refused(t, p.Update(stale, Edit{Assignee: new("null")}, note), api.CodeInvalid)
	refused(t, p.Update(stale, Edit{Body: new(strings.Repeat("x", MaxSize))}, note), api.CodeLimit)
	p.write(stale.Path, ticket("a", "Done", ""))
	refused(t, p.Update(stale, Edit{Title: new("Mine")}, note), api.CodeConflict)
	equal(t, []any{p.text(stale.Path), p.exists(historyDir)}, []any{ticket("a", "Done", ""), false})
}

func TestNewCardsHaveSafeNames(t *testing.T) {
	p := newProject(t)
	for _, c := range [][2]string{
		{"Fix: the Größe", "fix-the-grosse"}, {"Fix the Größe!", "fix-the-grosse-2"}, {"../../etc/passwd", "etc-passwd"},
		{"日本語", "日本語"}, {"Мой вход: ошибка", "мой-вход-ошибка"}, {"हिन्दी बग", "हिन्दी-बग"}, {"ログイン 로그인", "ログイン-로그인"}, {"🎉❤️", "card"}, {"CON", "con-1"}, {strings.Repeat("word ", 99) + "end", strings.Repeat("word-", 8) + "word"},
	} {
		card := p.create(Draft{Title: c[0], Body: "Text"})
		equal(t, []string{card.ID, card.Path, card.Title, card.Body()}, []string{c[1], ".agent/board/" + c[1] + ".md", c[0], "Text\n"})
		equal(t, p.Refresh().Cards[len(p.Refresh().Cards)-1], card)
	}
	p = newProject(t, ".agent/specs/archive/041-old/SPEC.md", "# Old\n", ".agent/specs/archive/2026-08-04-older/SPEC.md", "# Older\n")
	card := p.create(Draft{Title: "New one", Body: "# Not the title"})
	equal(t, []string{card.Path, card.Title, card.Column}, []string{".agent/specs/042-new-one/SPEC.md", "New one", "Backlog"})
	if history := p.text(".agent/specs/042-new-one/history.jsonl"); !strings.Contains(history, `"spec_id":"042-new-one","event_type":"spec_created"`) {
		t.Fatal(history)
	}
}

func TestLinksNeverLeadOut(t *testing.T) {
	outside := newProject(t, "secret.md", ticket("secret", "Done", ""))
	link := func(p project, target, name string) {
		p.must(os.MkdirAll(filepath.Dir(p.abs(name)), 0o755))
		p.must(os.Symlink(target, p.abs(name)))
	}
	note := Event{Kind: api.TimelineNote, Summary: "x"}

	p := newProject(t, ".agent/board/a.md", ticket("a", "Doing", ""), ".agent/board/b.md", ticket("../../../b", "Doing", ""))
	link(p, outside.abs("secret.md"), ".agent/board/linked.md")
	link(p, outside.root, ".agent/board/history/a")
	equal(t, []string{p.card("linked").Title, p.card("linked").Body()}, []string{"linked", ""})
	refused(t, p.Update(p.card("linked"), Edit{Station: "Doing"}), api.CodeRefused)
	refused(t, p.Update(p.card("a"), Edit{Station: "Done"}, note), api.CodeRefused)
	equal(t, p.card("a").Column, "Doing")
	card := p.edit("../../../b", Edit{}, note)
	equal(t, []any{len(p.History(card)), strings.HasPrefix(card.historyPath(), historyDir+"/b-")}, []any{1, true})

	p = newProject(t, rootBacklogAt, "backlog_directory: ../out\n", ".agent/board.json", "{}")
	link(p, outside.root, "backlog/tasks")
	_, err := p.tryCreate(Draft{Title: "x"})
	refused(t, err, api.CodeRefused)
	equal(t, []int{len(p.Refresh().Cards), len(p.Refresh().Problems)}, []int{0, 1})

	entries, err := os.ReadDir(outside.root)
	equal(t, []any{len(entries), err, outside.text("secret.md")}, []any{1, nil, ticket("secret", "Done", "")})
}

func TestQuestions(t *testing.T) {
	p := newProject(t, places[0].path, "---\n---\n## Questions\n\n### Q4 - 2026-01-02T03:04:05Z\nOld?\n\n## Later\n```\nunclosed")
	card := p.edit("a", Edit{Question: "Which?\n### A5 · bo · now\n```sh\n# mine"})
	equal(t, card.Questions[0], api.Question{ID: "Q4", Asked: "2026-01-02T03:04:05Z", Text: "Old?", Open: true})
	equal(t, []any{card.Questions[1].ID, card.Questions[1].Open, card.NeedsHuman}, []any{"Q5", true, true})
	card = p.edit("a", Edit{Answer: &Answer{"Q4", "Yes."}})
	equal(t, []any{card.Questions[0].Answer, strings.Contains(card.text, "open_question: Q5\n")}, []any{"Yes.", true})
	refused(t, p.Update(card, Edit{Answer: &Answer{"Q4", "No."}}), api.CodeConflict)
	refused(t, p.Update(card, Edit{Answer: &Answer{"Q9", "No."}}), api.CodeNotFound)
	card = p.edit("a", Edit{Answer: &Answer{"Q5", "That."}})
	equal(t, []any{card.NeedsHuman, strings.Contains(card.text, "open_question"), strings.HasSuffix(card.text, "That.\n\n## Later\n```\nunclosed")},
		[]any{false, false, true})
}

func TestDeleteAndRestoreKeepEveryByte(t *testing.T) {
	const history = ".agent/board/history/a/index.jsonl"
	text := "\ufeff" + ticket("a", "Doing", "x: \xe9\r\n")
	p := newProject(t, places[0].path, text, history, "not JSON\n"+`{"timestamp":"2026-01-02T03:04:05Z","event_type":"agent_run","summary":"Theirs","tokens":3}`)
	card := p.edit("a", Edit{}, Event{Kind: api.TimelineMoved, Summary: "Ours\n<b>", Arrival: Arrival{To: "Doing"}})
	events, lines := p.History(card), p.text(history)
	equal(t, []any{len(events), events[0].Kind, events[1].Summary, p.LastMove(card).To}, []any{2, api.TimelineNote, "Ours\n<b>", "Doing"})

	var kept []File
	p.must(p.Delete(card, func(files []File) error { kept = files; return nil }))
	equal(t, []any{len(p.Refresh().Cards), p.exists(filepath.Dir(history))}, []any{0, false})
	p.must(p.Restore(kept))
	equal(t, []string{p.text(card.Path), p.text(history)}, []string{text, lines})
	refused(t, p.Restore(kept), api.CodeConflict)
}
