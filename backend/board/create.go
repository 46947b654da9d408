package board

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"runboard/backend/api"
	"runboard/backend/textfile"
)

// Draft is a card to make.
type Draft struct {
	Title, Body, Column string
	Labels, Actions     []string
}

// Create adds a card, in the board's format, at the end of its column, and
// gives its id. It passes over the ids for which used is true.
func (f *Folder) Create(b *Board, draft Draft, used func(id string) bool, event Event) (string, error) {
	title, err := cleanTitle(draft.Title)
	if err != nil {
		return "", err
	}
	card := f.blank(b, title, func(id string) bool { _, err := b.Find(id); return err == nil || used(id) })
	edit := Edit{Title: &title, Body: &draft.Body, Labels: &draft.Labels, Actions: &draft.Actions, Station: b.Station(card, draft.Column)}
	order := b.lastOrder(card, draft.Column)
	edit.Order = &order
	text, err := card.apply(edit, time.Now())
	if err != nil {
		return "", err
	}
	if err := textfile.CheckWritable(f.root, card.Path); err != nil {
		return "", err
	}
	return card.ID, f.withHistory(card, []Event{event}, func() error { return textfile.New(f.abs(card.Path)).Save(text) })
}

// blank gives an unsaved card with a free id, and its keys in their usual order.
func (f *Folder) blank(b *Board, title string, taken func(string) bool) *Card {
	now := time.Now().UTC()
	for try := 1; ; try++ {
		var name, text string
		switch b.Format {
		case api.FormatSpeccify:
			number := f.highest(`^(\d{1,9})-`, specsDir, archiveDir)
			name = fmt.Sprintf("%s/%03d-%s/SPEC.md", specsDir, number+try, slug(title))
			text = fmt.Sprintf("---\nstation:\norder:\ncreated: %s\n---\n# %s\n\n", now.Format(time.DateOnly), title)
		case api.FormatBacklog:
			settings := b.layout.backlogs[0]
			prefix := slug(cmp.Or(settings.prefix, "task"))
			number := f.highest(`(?i)^`+prefix+`-(\d{1,9})\b`, settings.dir+"/tasks", settings.dir+"/completed", settings.dir+"/archive/tasks")
			id := fmt.Sprintf("%s-%0*d", prefix, min(max(settings.padding, 0), 9), number+try)
			name = fmt.Sprintf("%s/tasks/%s - %s.md", settings.dir, id, slug(title))
			text = fmt.Sprintf("---\nid: %s\ntitle: %s\nstatus:\nassignee: []\ncreated_date: '%s'\nlabels: []\ndependencies: []\nordinal:\n---\n\n",
				strings.ToUpper(id), quoteYAML(title), now.Format("2006-01-02 15:04"))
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

// highest is the greatest number that pattern captures from the names in dirs.
func (f *Folder) highest(pattern string, dirs ...string) (highest int) {
	numbered := regexp.MustCompile(pattern)
	for _, dir := range dirs {
		entries, _ := os.ReadDir(f.abs(dir))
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
	reserved = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d|null|readme)$`)
	dated    = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// slug makes a file name, for any system, out of any title.
func slug(title string) string {
	const longest = 48
	plain := strings.Map(func(r rune) rune {
		switch {
		case r >= 'a' && r <= 'z' || r >= '0' && r <= '9':
			return r
		case unicode.Is(unicode.Mn, r) || r == '\'' || r == '’':
			return -1
		}
		return ' '
	}, strings.ReplaceAll(strings.ToLower(norm.NFKD.String(title)), "ß", "ss"))
	name := strings.Join(strings.Fields(plain), "-")
	if len(name) > longest {
		if name = name[:longest]; strings.Contains(name, "-") {
			name = name[:strings.LastIndexByte(name, '-')]
		}
	}
	return cmp.Or(name, "card")
}
