package board

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

// piece is some lines of a generated card, and the part of an edit that may change them.
type piece struct{ owner, text string }

func generate(random *rand.Rand, format int) (pieces []piece) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	front := []piece{
		{"", "id: a\n"},
		{"title", pick("title: Fix: it\n", "Title:\tx  \n")},
		{"station", pick("station: Doing\n", "STATION:In Progress\n", "station: null\n")},
		{"order", pick("order: 3\n", "order:\n")},
		{"assignee", pick("assignee: al\n", "assignee: null\n")},
		{"labels", pick("labels: a, b\n", "labels:\n  - a\n")},
		{"", pick("plan: caf\xe9\n", "no colon\n", "\n", "# station: x\n")},
	}
	if format == 2 {
		front = []piece{
			{"", "id: a\n"},
			{"title", pick("title: >-\n  a\n  b\n", "title: 'a: b'\n", "title: a\n  b\n", "title: |\n  a\n\n  status: x\n")},
			{"station", pick("status: To Do\n", "\"status\":   'Doing'\n")},
			{"order", pick("ordinal: 1.5\n", "ordinal:\n")},
			{"assignee", pick("assignee: @al\n", "assignee: []\n", "assignee:\n- '@al'\n")},
			{"labels", pick("labels: [a, 'b']\n", "labels: [\n  a,\n  b\n]\n", "labels:\n  - action:x\n")},
			{"", pick("meta:\n  status: x\n  title: y\n", "# note\n", "\n", "refs:\n- http://x\n")},
		}
	}
	random.Shuffle(len(front), func(i, j int) { front[i], front[j] = front[j], front[i] })
	pieces = slices.Concat([]piece{{"", pick("---\n", "\n--- \n")}}, front[random.IntN(3):], []piece{{"", pick("---\n", "---\n\n")}})
	if format == 1 {
		pieces = append(pieces, piece{"title", "# Spec\n"})
	}
	pieces = append(pieces, piece{"", "## Description\n"})
	for range random.IntN(6) {
		pieces = append(pieces, piece{"", pick("station: Done\n", "---\n", "caf\xe9  \n", "\n", "```\n", "## Questions\n", "\t\x00\r.\n")})
	}
	pieces = append(pieces, piece{"body", "- [ ] step\n"}, piece{"", pick("end", "end\n")})
	for i, crlf := 0, random.IntN(3); i < len(pieces); i++ {
		if random.IntN(2) < crlf {
			pieces[i].text = strings.ReplaceAll(pieces[i].text, "\n", "\r\n")
		}
	}
	return pieces
}

func TestAllOtherBytesSurviveAnyEdit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	words := []string{"x", "a: b", "two\nstation: Done", "'", `"q" #c`, "@me", "---", "true", "1e3", "[z", "é\u0085ü", "- i", "\xff"}
	word := func() *string { return new(words[random.IntN(len(words))]) }
	for round := range 1800 {
		pieces, text := generate(random, round%3), ""
		for _, piece := range pieces {
			text += piece.text
		}
		card := parseCard(places[round%3], text, false)
		var edit Edit
		edits := map[string]func(){
			"title": func() { edit.Title = word() }, "station": func() { edit.Station = *word() },
			"order": func() { edit.Order = new(float64(random.IntN(9))) }, "assignee": func() { edit.Assignee = word() },
			"labels": func() { edit.Labels = &[]string{*word(), *word()} }, "question": func() { edit.Question = *word() },
			"body": func() { edit.Body = new(strings.Replace(card.Body(), "[ ] step", "[x] step", 1)) },
		}
		mayAdd := 0
		for _, owner := range slices.Sorted(maps.Keys(edits)) {
			if random.IntN(3) > 0 {
				delete(edits, owner)
				continue
			}
			edits[owner]()
			mayAdd += max(1, map[string]int{"title": 2, "labels": 4, "assignee": 2, "question": 12}[owner])
		}
		after, err := card.apply(edit, time.Now())
		if err != nil {
			t.Fatalf("round %d: %v\n%q\n%+v", round, err, text, edit)
		}
		// The lines that were not asked about are all there, in order, with little else.
		rest, kept := slices.Collect(strings.Lines(after)), 0
		for _, piece := range pieces {
			for line := range strings.Lines(piece.text) {
				if edits[piece.owner] != nil {
					continue
				}
				at := slices.IndexFunc(rest, func(l string) bool {
					return l == line || line == "end" && edit.Question != "" && strings.TrimSpace(l) == line
				})
				if at < 0 {
					t.Fatalf("round %d lost %q\n%q\n%q", round, line, text, after)
				}
				rest, kept = rest[at+1:], kept+1
			}
		}
		if added := len(slices.Collect(strings.Lines(after))) - kept; added > mayAdd {
			t.Fatalf("round %d added %d lines\n%q\n%q", round, added, text, after)
		}
		checkReadsBack(t, card, edit, after)
	}
}

func checkReadsBack(t *testing.T, before *Card, edit Edit, text string) {
	t.Helper()
	card := parseCard(place{path: before.Path, format: before.Format}, text, false)
	column := before.Column
	if edit.Station != "" {
		column = oneLine(edit.Station)
	}
	if ColumnKey(card.Column) != ColumnKey(column) || card.ID != before.ID || edit.Title != nil && card.Title != oneLine(*edit.Title) ||
		!isBlank(edit.Question) && (len(card.Questions) == 0 || !card.Questions[len(card.Questions)-1].Open) {
		t.Fatalf("%+v does not read back\n%q\n%q", edit, before.text, text)
	}
	words := func(body string) string { return strings.Join(strings.Fields(normalize(body)), " ") }
	if edit.Body != nil && edit.Question == "" && edit.Title == nil && !strings.Contains(words(text), words(*edit.Body)) {
		t.Fatalf("the body %q is not in %q", *edit.Body, text)
	}
}

func FuzzCard(f *testing.F) {
	random := rand.New(rand.NewPCG(7, 7))
	for i := range 30 {
		text := ""
		for _, piece := range generate(random, i%3) {
			text += piece.text
		}
		f.Add(text, "a: b\n---")
	}
	f.Add("---\nid: T-1\ntitle: >-\n  a\n  b\nstatus: To Do\nassignee:\n  - '@al'\nlabels: []\n---\n## Questions\n### Q1 · open\n", "x")
	f.Fuzz(func(t *testing.T, text, word string) {
		for _, at := range places {
			card := parseCard(at, text, false)
			if card.ID == "" || card.Title == "" {
				t.Fatal("the card has no id or title")
			}
			if same, err := card.apply(Edit{Body: new(card.Body()), Labels: &card.Labels, Assignee: &card.Assignee}, time.Now()); err == nil && same != text {
				t.Fatalf("saving it unchanged gives %q", same)
			}
			for _, edit := range []Edit{{Station: word, Order: new(1.0)}, {Title: &word}, {Body: &word}, {Question: word}, {Assignee: &word, Labels: &[]string{word}}} {
				if after, err := card.apply(edit, time.Now()); err == nil {
					checkReadsBack(t, card, edit, after)
				}
			}
		}
		if h, _, state := splitFront(text, true); state == frontClosed && h.isSimple() {
			var entries map[string]yaml.Node
			if err := yaml.Unmarshal([]byte(text[h.start:h.end]), &entries); err != nil {
				t.Fatalf("taken as simple, but not YAML: %v", err)
			}
			for key, node := range entries {
				equal(t, h.list(key), scalars(&node))
			}
		}
	})
}
