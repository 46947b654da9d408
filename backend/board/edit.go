package board

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"runboard/backend/api"
)

const maxTitle = 1000

// Edit changes the fields that are set.
type Edit struct {
	// Body replaces the description. The card's questions and answers stay, whether or not Body repeats them.
	Title, Body, Assignee, Priority *string
	Labels, Actions                 *[]string
	// DependsOn replaces the cards that this one waits for, and Parent the card that it is part of.
	DependsOn *[]string
	Parent    *string
	// Station is written as it is given.
	Station string
	Order   *float64
	// DropOrder removes the card's order, so that it sorts by its age.
	DropOrder bool
	Question  string
	Answer    *Answer
}

// Answer settles the question with the id Question.
type Answer struct{ Question, Text string }

// editor applies changes one at a time, and rereads its text after each.
type editor struct{ *Card }

func (e *editor) replace(text string) {
	e.Card = parseCard(place{path: e.Path, format: e.Format}, text, true)
}

// apply gives the card's text after an edit.
func (c *Card) apply(edit Edit, now time.Time) (string, error) {
	if c.ReadOnly {
		return "", api.Errorf(api.CodeRefused, "%s cannot be changed here. %s", c.Path, c.locked)
	}
	e := &editor{c}
	e.replace(c.text)
	want := *e.Card
	if edit.Body != nil {
		if err := e.setDescription(*edit.Body); err != nil {
			return "", err
		}
		want.Title = e.Title
	}
	if edit.Title != nil {
		var err error
		if want.Title, err = cleanTitle(*edit.Title); err != nil {
			return "", err
		}
		e.setTitle(want.Title)
	}
	e.setFields(edit, &want)
	e.setLinks(edit, &want)
	if err := e.discuss(edit, now); err != nil {
		return "", err
	}
	if len(e.text) > MaxSize {
		return "", api.Errorf(api.CodeLimit, "The card would be larger than the limit of 4 MiB. Shorten it.")
	}
	if !e.readsAs(&want) {
		return "", api.Errorf(api.CodeInvalid, "%s would not read back as asked, so it was not changed. Use another value, or edit the file itself.", c.Path)
	}
	return e.text, nil
}

// readsAs is the last guard against a value or a strange file that bends the front matter.
func (c *Card) readsAs(want *Card) bool {
	return c.ID == want.ID && c.Title == want.Title && c.Column == want.Column && c.Assignee == want.Assignee && c.Priority == want.Priority &&
		slices.Equal(c.Labels, want.Labels) && slices.Equal(c.Actions, want.Actions) && slices.Equal(c.DependsOn, want.DependsOn) && c.Parent == want.Parent &&
		c.order == want.order && c.Created == want.Created && !c.ReadOnly && (want.brokenYAML || !c.brokenYAML)
}

func cleanTitle(title string) (string, error) {
	switch title = oneLine(title); {
	case title == "":
		return "", api.Errorf(api.CodeInvalid, "A card needs a title. Give it one.")
	case utf8.RuneCountInString(title) > maxTitle:
		return "", api.Errorf(api.CodeLimit, "A title may have 1,000 characters at most. Put the rest in the body.")
	}
	return title, nil
}

func (e *editor) setFields(edit Edit, want *Card) {
	station, order, _ := e.keys()
	if edit.Station != "" && ColumnKey(edit.Station) != ColumnKey(e.Column) {
		want.Column = oneLine(edit.Station)
		e.setText(station, want.Column)
	}
	if edit.Order != nil && (!e.ordered || e.order != *edit.Order) {
		want.order = *edit.Order
		e.set(order, " "+strconv.FormatFloat(want.order, 'f', -1, 64))
	}
	if edit.DropOrder {
		want.order = 0
		e.set(order, "")
	}
	if edit.Priority != nil && *edit.Priority != e.Priority {
		want.Priority = oneLine(*edit.Priority)
		e.setText("priority", want.Priority)
	}
	if edit.Assignee != nil && *edit.Assignee != e.Assignee {
		names := splitList(*edit.Assignee)
		want.Assignee = strings.Join(names, ", ")
		e.setList("assignee", names)
	}
	labels, actions := e.Labels, e.Actions
	if edit.Labels != nil && !slices.Equal(*edit.Labels, labels) {
		want.Labels = splitList(*edit.Labels...)
	}
	if edit.Actions != nil && !slices.Equal(*edit.Actions, actions) {
		want.Actions = splitList(*edit.Actions...)
	}
	if !e.isYAML() {
		if !slices.Equal(labels, want.Labels) {
			e.setList("labels", want.Labels)
		}
		if !slices.Equal(actions, want.Actions) {
			e.setList("actions", want.Actions)
		}
	} else if !slices.Equal(labels, want.Labels) || !slices.Equal(actions, want.Actions) {
		all := slices.Clone(want.Labels)
		for _, action := range want.Actions {
			all = append(all, actionLabel+action)
		}
		e.setList("labels", all)
		want.Labels, want.Actions = splitActions(all)
	}
}

func (e *editor) discuss(edit Edit, now time.Time) (err error) {
	body, eol := e.text[e.bodyAt:], newline(e.text)
	switch {
	case !isBlank(edit.Question):
		body = addQuestion(body, edit.Question, now, eol)
	case edit.Answer == nil:
		return nil
	case isBlank(edit.Answer.Text):
		return api.Errorf(api.CodeInvalid, "The answer is empty. Write one.")
	default:
		if body, err = addAnswer(body, *edit.Answer, now, eol); err != nil {
			return err
		}
	}
	e.replaceBody(body)
	e.nameOpenQuestion()
	return nil
}

func (e *editor) nameOpenQuestion() {
	if !e.isYAML() {
		e.setText("open_question", findQuestions(e.Body()).oldestOpen())
	}
}

func (e *editor) set(key, value string) {
	if value != "" {
		e.ensureFront()
	}
	h, _, _ := splitFront(e.text, e.isYAML())
	e.replace(h.set(key, value))
}

func (e *editor) setText(key, text string) {
	switch {
	case text == "":
		e.set(key, "")
	case e.isYAML():
		e.set(key, " "+quoteYAML(text))
	default:
		e.set(key, " "+text)
	}
}

func (e *editor) setList(key string, items []string) {
	if e.isYAML() {
		e.set(key, yamlList(items))
	} else {
		e.setText(key, strings.Join(items, ", "))
	}
}

func (e *editor) ensureFront() {
	if _, _, state := splitFront(e.text, false); state != frontMissing {
		return
	}
	id, title, eol := e.ID, e.Title, newline(e.text)
	e.replace("---" + eol + "---" + eol + e.text)
	if e.Format != api.FormatSpeccify {
		e.setText("id", id)
		e.setText("title", title)
	}
}

func (e *editor) setTitle(title string) {
	if title == e.Title {
		return
	}
	if e.Format != api.FormatSpeccify {
		e.setText("title", title)
		return
	}
	_, rest, _ := splitFront(e.text, false)
	if old, ok := firstHeading(e.text, rest); ok && !strings.HasPrefix(e.text[old.start:], "##") {
		at := old.start + strings.LastIndex(e.text[old.start:old.end], old.text)
		e.replace(e.text[:at] + title + e.text[at+len(old.text):])
		return
	}
	eol := newline(e.text)
	e.replaceBody("# " + title + eol + eol + e.text[e.bodyAt:])
}

// setDescription replaces all of the body but its questions and answers.
func (e *editor) setDescription(body string) error {
	old := e.Body()
	body = normalize(body)
	if body == old {
		return nil
	}
	if len(findQuestions(old).entries) == 0 {
		e.setBody(e.formatted(body, old))
		return nil
	}
	description, asked, err := splitBody(body, old)
	before := descriptionOf(old)
	if err != nil || description == before && asked == "" {
		return err
	}
	e.setBody(withEntriesOf(old, e.formatted(description, before), asked))
	if asked != "" {
		e.nameOpenQuestion()
	}
	return nil
}

// formatted gives a new description the form that the old one had.
func (e *editor) formatted(description, old string) string {
	if description != "" && !strings.HasSuffix(description, "\n") && (old == "" || strings.HasSuffix(old, "\n")) {
		description += "\n"
	}
	if e.isYAML() && (isBlank(beforeSections(old)) || strings.Contains(old, descriptionHeading)) {
		return described(description)
	}
	return description
}

// setBody keeps the bytes of the lines that stay, whatever their line ends and encoding.
func (e *editor) setBody(body string) {
	old, title := e.Body(), e.Title
	if _, _, state := splitFront(body, false); state != frontMissing {
		e.ensureFront()
	}
	lines, eol := slices.Collect(strings.Lines(e.text[e.bodyAt:])), newline(e.text)
	var merged strings.Builder
	at := 0
	keepUntil := func(end int, keep bool) {
		for ; at < end; lines = lines[1:] {
			if at += len(normalize(lines[0])); keep {
				merged.WriteString(lines[0])
			}
		}
	}
	for _, change := range udiff.Lines(old, body) {
		keepUntil(change.Start, true)
		merged.WriteString(strings.ReplaceAll(change.New, "\n", eol))
		keepUntil(change.End, false)
	}
	keepUntil(len(old), true)
	e.replaceBody(merged.String())
	if found, ok := firstHeading(e.text, 0); !ok || found.text != e.Title || strings.HasPrefix(e.text[found.start:], "##") {
		e.setTitle(title) // It came from a heading that is gone.
	}
}

func (e *editor) replaceBody(body string) {
	head := e.text[:e.bodyAt]
	if head != "" && !strings.HasSuffix(head, "\n") {
		head += newline(e.text)
	}
	e.replace(head + body)
}
