package board

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"runboard/backend/api"
)

func TestOddCardsAreShown(t *testing.T) {
	const flat, spec, task = 0, 1, 2
	for name, c := range map[string]struct {
		place                        int
		text, title, column, warning string
		readOnly                     bool
	}{
		"mark and CRLF":   {flat, "\ufeff---\r\nTitle: Fix: it\r\nSTATION: in progress\r\n---\r\n", "Fix: it", "Doing", "", false},
		"UTF-16":          {flat, "\xff\xfe" + strings.Join(strings.Split("---\ntitle: Wide\nstation: Done\n---\n", ""), "\x00") + "\x00", "Wide", "Done", "", false},
		"no quoting":      {flat, "\n--- \ntitle: \"a\" #1\nstation: null\n---", `"a" #1`, "Backlog", "", false},
		"unknown station": {flat, "---\nstation: Review\n---\n", "a", "Review", "", false},
		"no front matter": {flat, "```\n# no\n```\n# Just notes\n", "Just notes", "Backlog", "no front matter", false},
		"empty":           {flat, "", "a", "Backlog", "no front matter", false},
		"unclosed":        {flat, "---\ntitle: T\nstation: Done\nText\n", "T", "Done", "not closed", true},
		"conflict":        {flat, "---\ntitle: T\n<<<<<<< HEAD\nstation: Done\n=======\nstation: Doing\n>>>>>>> x\n---\n", "T", "Done", "merge-conflict", true},
		"body conflict":   {flat, "---\ntitle: T\n---\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", "T", "Backlog", "merge-conflict", false},
		"bad order":       {flat, "---\norder: NaN\n---\n", "a", "Backlog", "sorts last", false},
		"two stations":    {flat, "---\nstation: Doing\nstation: Done\n---\n", "a", "Doing", "more than one", false},
		"Latin-1":         {flat, "---\ntitle: caf\xe9\n---\n", "caf\ufffd", "Backlog", "not UTF-8", false},
		"huge":            {flat, "---\ntitle: T\nstation: Done\n---\n" + strings.Repeat("x", MaxSize), "T", "Done", "4 MiB", true},
		"spec":            {spec, "---\nstation: Next\n---\n\n# Über: C#\n\n## Why\n", "Über: C#", "Next", "", false},
		"no-break space":  {spec, "---\n---\n#\u00a0Title\n## Why\n", "Title", "Backlog", "", false},
		"bare CR":         {flat, "---\rtitle: T\r---\r", "a", "Backlog", "carriage return", true},
		"folded title":    {task, "---\nid: a\ntitle: >-\n  One\n  two\nstatus: In Progress\n---\n", "One two", "In Progress", "", false},
		"bare handles":    {task, "---\ntitle: 'It''s'\nassignee: [@al, @bo]\nreporter: @cy\nstatus: \"Done\" # yes\n---\n", "It's", "Done", "", false},
		"broken YAML":     {task, "---\ntitle: Fix: it\nstatus: Done\nlabels: [a\n---\n", "Fix: it", "Done", "YAML is not valid", false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, places[c.place].path, c.text)
			card := p.card("a")
			equal(t, []any{card.Title, card.Column, card.ReadOnly}, []any{c.title, c.column, c.readOnly})
			if warnings := strings.Join(card.Warnings, " "); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Fatalf("warnings %q, want %q", warnings, c.warning)
			}
			listed := Load(p.root).Cards[0]
			equal(t, []string{listed.ID, listed.Title, listed.Column}, []string{"a", c.title, c.column})
			if c.readOnly {
				refused(t, p.Update(card, Edit{Station: "Later"}), api.CodeRefused)
				equal(t, p.text(card.Path), c.text)
			} else {
				card = p.edit("a", Edit{Station: "Later"})
				equal(t, []string{card.Title, card.Column}, []string{c.title, "Later"})
			}
		})
	}
}

func TestFields(t *testing.T) {
	body := "- [x] a\n  * [ ] b\n1. [X] c\n- [link](x)\n~~~\n- [ ] code\n~~~\n"
	p := newProject(t,
		".agent/board/a.md", "---\nassignee: al\nlabels: [ui, bug]\nactions:\n  - test\n  - lint\nneeds_human: True\n---\n"+body,
		"backlog/tasks/t-1 - x.md", "---\nid: T-1\nassignee: @al\nlabels:\n- ui\n- action:test\npriority: low\n---\n")
	card := p.card("A")
	equal(t, []any{card.Assignee, card.Labels, card.Actions, card.NeedsHuman, *card.Checklist, card.Body()},
		[]any{"al", []string{"ui", "bug"}, []string{"test", "lint"}, true, api.Progress{Done: 2, Total: 3}, body})
	card = p.card("t-1")
	equal(t, []any{card.Assignee, card.Labels, card.Actions, card.Priority, card.HeldBy("AL"), card.HeldBy("alf")},
		[]any{"@al", []string{"ui"}, []string{"test"}, "low", true, false})
	equal(t, p.Refresh().Search("UI  code"), []*Card{p.card("a")})
}

func TestSeveralFormatsHideNoCard(t *testing.T) {
	p := newProject(t,
		".agent/board/a.md", ticket("a", "Doing", ""),
		".agent/board/a copy.md", ticket("a", "Done", ""),
		".agent/board/.#a.md", "an editor's lock",
		".agent/specs/001-b/SPEC.md", "---\nstation: Next\n---\n# B\n",
		".agent/specs/archive/old/SPEC.md", "# Old\n",
		".backlog/tasks/task-1 - C.md", "---\nid: TASK-1\nstatus: To Do\n---\n",
		".backlog/tasks/README.md", "Not a task.")
	equal(t, p.columns(), []string{"To Do", "Backlog", "Next", "Doing", "Done"})
	b := p.Refresh()
	equal(t, []any{len(b.Cards), b.FirstColumn(), b.Station(p.card("task-1"), "Doing")}, []any{5, "Backlog", "In Progress"})
	original, duplicate := p.card("a"), b.In("Done")[0]
	equal(t, []any{original.Path, duplicate.ID, p.card(duplicate.Key).Path, len(original.Warnings), len(duplicate.Warnings)},
		[]any{".agent/board/a.md", "a", ".agent/board/a copy.md", 1, 1})
	refused(t, p.Update(p.card("old"), Edit{Station: "Doing"}), api.CodeRefused)
	refused(t, p.Delete(p.card("old"), nil), api.CodeRefused)
	equal(t, slices.Contains(Owned(p.root), ".backlog/tasks"), true)
}

func TestRefreshRereadsOnlyWhatChanged(t *testing.T) {
	p := newProject(t, ".agent/board/a.md", ticket("a", "Doing", ""), ".agent/board/b.md", ticket("b", "Doing", ""))
	before, untouched := p.Refresh(), p.files[".agent/board/b.md"].card
	if p.Refresh() != before {
		t.Fatal("an unchanged board was arranged again")
	}
	info, err := os.Stat(p.abs(".agent/board/a.md"))
	p.must(err)
	p.write(".agent/board/a.md", ticket("a", "Later", ""))
	p.must(os.Chtimes(p.abs(".agent/board/a.md"), time.Time{}, info.ModTime()))
	equal(t, p.card("a").Column, "Later")
	if p.files[".agent/board/b.md"].card != untouched {
		t.Fatal("an unchanged card was parsed again")
	}
	p.must(os.Remove(p.abs(".agent/board/a.md")))
	equal(t, p.columns(), []string{"Backlog", "Doing", "Done"})
}

// BenchmarkLoad reports the time to list cards as a multiple of the time that cat takes to read them.
func BenchmarkLoad(b *testing.B) {
	body := strings.Repeat("Some words about the work, and\n- [ ] a step to take\n", 15)
	for _, format := range formats {
		for _, count := range []int{5000, 50000} {
			b.Run(fmt.Sprint(format, "/", count), func(b *testing.B) {
				p := newProject(b)
				var names strings.Builder
				for i := range count {
					name, text := fmt.Sprintf(".agent/board/c%d.md", i), ticket(fmt.Sprint("c", i), "Doing", fmt.Sprintln("order:", i*7919%count))
					switch format {
					case api.FormatSpeccify:
						name, text = fmt.Sprintf(".agent/specs/c%d/SPEC.md", i), text+"# Title\n"
					case api.FormatBacklog:
						name = fmt.Sprintf("backlog/tasks/task-%d - x.md", i)
						text = fmt.Sprintf("---\nid: TASK-%d\ntitle: >-\n  A long\n  title\nstatus: To Do\nassignee:\n  - '@al'\n"+
							"created_date: '2026-01-02 03:04'\nlabels: []\ndependencies: []\nordinal: %d\n---\n", i, i*7919%count)
					}
					p.write(name, text+body)
					names.WriteString(name + "\x00")
				}
				var baseline time.Duration
				for b.Loop() {
					equal(b, len(Load(p.root).Cards), count)
					b.StopTimer()
					cat, started := exec.Command("xargs", "-0", "cat"), time.Now()
					cat.Dir, cat.Stdin = p.root, strings.NewReader(names.String())
					p.must(cat.Run())
					baseline += time.Since(started)
					b.StartTimer()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(baseline), "x-cat")
			})
		}
	}
}
