package board

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/textfile"
)

// Draft is a card to make.
type Draft struct {
	Title, Body, Column string
	Labels, Actions     []string
	Assignee, Priority  string
	DependsOn           []string
	Parent              string
}

// Create adds a card, in the board's format, at the end of its column, and
// gives its id. It passes over the ids for which used is true.
func (f *Folder) Create(b *Board, draft Draft, used func(id string) bool, event Event) (string, error) {
	card, err := f.Compose(b, draft, used)
	if err != nil {
		return "", err
	}
	return card.ID, f.Add(card, event)
}

// Compose gives the card that Create would add, and writes nothing.
func (f *Folder) Compose(b *Board, draft Draft, used func(id string) bool) (*Card, error) {
	title, err := cleanTitle(draft.Title)
	if err != nil {
		return nil, err
	}
	card := f.blank(b, title, func(id string) bool { _, err := b.Find(id); return err == nil || used(id) })
	settings := b.settingsOf(card)
	edit, err := settings.spellPriority(Edit{
		Title: &title, Body: new(settings.withDefinitionOfDone(draft.Body)), Labels: &draft.Labels, Actions: &draft.Actions,
		Assignee: new(cmp.Or(oneLine(draft.Assignee), strings.Join(settings.defaultAssignee, ", "))), Priority: &draft.Priority,
		Station: b.Station(card, draft.Column), Order: new(b.lastOrder(card, draft.Column)), DependsOn: &draft.DependsOn, Parent: &draft.Parent,
	})
	if err == nil {
		edit, err = f.spellLinks(b, card, edit)
	}
	if err != nil {
		return nil, err
	}
	text, err := card.apply(edit, time.Now())
	if err != nil {
		return nil, err
	}
	return parseCard(place{path: card.Path, format: card.Format}, text, true), nil
}

// Add writes a card that Compose gave, and the first events of its history.
func (f *Folder) Add(card *Card, events ...Event) error {
	if err := f.checkWritable(card.Path); err != nil {
		return err
	}
	return f.withHistory(card, events, func() error { return textfile.New(f.abs(card.Path)).Save(card.text) })
}

// blank gives an unsaved card with a free id, and its keys in their usual order.
func (f *Folder) blank(b *Board, title string, taken func(string) bool) *Card {
	now := time.Now().UTC()
	var settings backlog
	var prefix string
	var highest int
	switch b.Format {
	case api.FormatSpeccify:
		highest = highestIn(f.root, `^(\d{1,9})-`, specsDir, archiveDir)
	case api.FormatBacklog:
		settings = b.layout.backlogs[0]
		prefix = slug(cmp.Or(settings.prefix, "task"))
		highest = f.highestTask(settings, prefix)
	}
	for try := 1; ; try++ {
		var name, text string
		switch b.Format {
		case api.FormatSpeccify:
			name = fmt.Sprintf("%s/%03d-%s/SPEC.md", specsDir, highest+try, slug(title))
			text = fmt.Sprintf("---\nstation:\norder:\ncreated: %s\n---\n# %s\n\n", now.Format(time.DateOnly), title)
		case api.FormatBacklog:
			id := fmt.Sprintf("%s-%0*d", prefix, min(max(settings.padding, 0), 9), highest+try)
			name = fmt.Sprintf("%s/tasks/%s - %s.md", settings.dir, id, slug(title))
			text = fmt.Sprintf("---\nid: %s\ntitle: %s\nstatus:\nassignee: []\ncreated_date: '%s'\nlabels: []\ndependencies: []\nordinal:\n---\n\n",
				strings.ToUpper(id), quoteYAML(title), now.Format(backlogTime))
		default:
			id := slug(title)
			if try > 1 || reserved.MatchString(id) {
				id += fmt.Sprint("-", try)
			}
			name = ticketsDir + "/" + id + ".md"
			text = fmt.Sprintf("---\nid: %s\ntitle: %s\nstation:\ncreated: %s\norder:\n---\n", id, title, timestamp(now))
		}
		card := parseCard(place{path: name, format: b.Format}, text, true)
		if !taken(card.ID) && !f.exists(card.Path) && !f.exists(card.historyPath()) {
			return card
		}
	}
}

// highestIn is the greatest number that pattern captures from the names in the dirs under root.
func highestIn(root, pattern string, dirs ...string) (highest int) {
	numbered := regexp.MustCompile(pattern)
	for _, dir := range dirs {
		entries, _ := os.ReadDir(filepath.Join(root, dir))
		for _, entry := range entries {
			if match := numbered.FindStringSubmatch(entry.Name()); match != nil && !dated.MatchString(entry.Name()) {
				number, _ := strconv.Atoi(match[1])
				highest = max(highest, number)
			}
		}
	}
	return highest
}

var (
	// reserved names are devices on Windows, or mean something else in a board.
	reserved = lazyregexp.New(`(?i)^(con|prn|aux|nul|com\d|lpt\d|null|readme)$`)
	dated    = lazyregexp.New(`^\d{4}-\d\d-\d\d`)
)
