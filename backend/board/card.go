package board

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/internal/spelling"
)

// actionLabel links an action in Backlog.md, which drops keys that it does not know.
const actionLabel = "action:"

// Card is one card's file. It never changes.
type Card struct {
	api.Card
	Format    api.BoardFormat
	Questions []api.Question

	text   string
	bodyAt int
	column int
	// order counts only if ordered is set.
	order   float64
	ordered bool
	// locked says why the card is read-only.
	locked     string
	brokenYAML bool
	damaged    bool
	// twin is set while another file on the board has the same id and the better right to it.
	twin       bool
	searchable func() string
	// writtenDependsOn is DependsOn as the file spells it.
	writtenDependsOn []string
}

// Body is the Markdown under the front matter and title, with \n for every line end.
func (c *Card) Body() string { return normalize(c.text[c.bodyAt:]) }

// carriageReturns takes in the doubled ones of a file that was converted twice.
var carriageReturns = lazyregexp.New(`\r+\n`)

func normalize(text string) string {
	if strings.Contains(text, "\r") {
		text = carriageReturns.ReplaceAllLiteralString(text, "\n")
	}
	return strings.ToValidUTF8(text, "\ufffd")
}

// Revision identifies the file's content.
func (c *Card) Revision() string {
	sum := sha256.Sum256([]byte(c.text))
	return hex.EncodeToString(sum[:12])
}

// HeldBy reports whether name is among the card's assignees, in any case, with or without @.
func (c *Card) HeldBy(name string) bool {
	same := func(holder string) bool {
		return strings.EqualFold(strings.TrimPrefix(holder, "@"), strings.TrimPrefix(oneLine(name), "@"))
	}
	return same(c.Assignee) || slices.ContainsFunc(splitList(c.Assignee), same)
}

// Damaged reports a file that may not say what its writer meant, such as one that is half written or in conflict.
func (c *Card) Damaged() bool { return c.damaged }

// warn reports damage.
func (c *Card) warn(format string, args ...any) {
	c.damaged = true
	c.remark(fmt.Sprintf(format, args...))
}

// remark adds a warning to a card that was nevertheless read as it is written.
func (c *Card) remark(warning string) { c.Warnings = append(slices.Clip(c.Warnings), warning) }

func (c *Card) lock(why string) {
	c.ReadOnly, c.locked = true, why
	c.warn("%s", why)
}

func (c *Card) isYAML() bool { return c.Format == api.FormatBacklog }

// Archived reports a spec that is kept only as a record.
func (c *Card) Archived() bool { return strings.HasPrefix(c.Path, archiveDir+"/") }

// keys gives the format's names for the column, the order and the date of creation.
func (c *Card) keys() (station, order, created string) {
	if c.isYAML() {
		return "status", "ordinal", "created_date"
	}
	return "station", "order", "created"
}

func unreadable(at place, why string) *Card {
	card := parseCard(at, "", true)
	card.Warnings = nil
	card.lock(why)
	return card
}

// parseCard leaves the station, as written, in Column. If brief, it does not look through the body.
func parseCard(at place, text string, brief bool) *Card {
	c := &Card{Card: api.Card{Path: at.path}, Format: at.format, text: text}
	h, rest, state := splitFront(text, c.isYAML())
	c.bodyAt = skipBlank(text, rest)
	conflicted := state != frontMissing && hasConflict(text[h.start:h.end], true)
	switch {
	case conflicted:
		c.lock("Its front matter has merge-conflict markers. Resolve them in the file.")
	case state == frontUnclosed:
		c.lock("Its front matter is not closed. Add a line with --- after it.")
	case state == frontMissing && strings.HasPrefix(text, "---\r"):
		c.lock("Its lines end in a bare carriage return. Save it with LF or CRLF line ends.")
	case state == frontMissing:
		c.warn("It has no front matter. Moving it adds some.")
	case c.isYAML():
		if fault := h.decode(); fault != "" {
			c.brokenYAML = true
			c.warn("%s", fault)
		}
	}
	c.readFields(h)
	c.readLinks(h)
	c.readTitle(h)
	if state == frontClosed && !c.isYAML() {
		c.checkKeys(h)
	}
	if c.Archived() {
		c.ReadOnly, c.locked = true, "It is in the archive. Move its folder out of there to change it."
		c.Column = cmp.Or(c.Column, "Done")
	}
	c.searchable = sync.OnceValue(func() string {
		return strings.ToLower(strings.Join(slices.Concat([]string{c.ID, c.Title, c.Assignee, c.Body()}, c.Labels), "\n"))
	})
	if !brief {
		c.readBody()
	}
	return c
}

func (c *Card) readFields(h header) {
	station, order, created := c.keys()
	if c.ID = tidy(h.value("id")); c.ID == "" || c.Format == api.FormatSpeccify {
		c.ID = c.stem()
	}
	c.Key, c.Column, c.Created = c.ID, tidy(h.value(station)), h.value(created)
	c.Assignee, c.Priority = h.value("assignee"), h.value("priority")
	c.NeedsHuman = strings.EqualFold(h.value("needs_human"), "true")
	c.Labels = h.list("labels")
	if c.isYAML() {
		c.Labels, c.Actions = splitActions(c.Labels)
	} else {
		c.Actions = h.list("actions")
	}
	if written := h.value(order); written != "" {
		number, err := strconv.ParseFloat(written, 64)
		if c.ordered = err == nil && math.Abs(number) < maxOrder; c.ordered {
			c.order = number
		} else {
			c.warn("Its %s, %.40q, is not a usable number, so it sorts last.", order, written)
		}
	}
	stations := 0
	for _, f := range h.fields {
		if f.key == station {
			if stations++; stations == 2 && c.Warnings == nil {
				c.warn("It has more than one %s line. The first counts.", station)
			}
		}
	}
}

// keyWarnings remembers the warning, or "", for each key seen. A large board repeats a few keys thousands of times.
var keyWarnings sync.Map

// checkKeys warns of flat front matter's misspelt keys. Other tools add keys of their own, which are left alone.
func (c *Card) checkKeys(h header) {
	for _, f := range h.fields {
		warning, seen := keyWarnings.Load(f.key)
		if !seen {
			warning = spelling.Warning(f.key, "id", "title", "station", "order", "created", "assignee", "priority", "labels", "actions", "needs_human", "depends_on")
			keyWarnings.Store(strings.Clone(f.key), warning)
		}
		if warning != "" {
			c.remark(warning.(string))
		}
	}
}

func splitActions(all []string) (labels, actions []string) {
	for _, label := range all {
		if action, ok := strings.CutPrefix(label, actionLabel); ok {
			actions = append(actions, strings.TrimSpace(action))
		} else {
			labels = append(labels, label)
		}
	}
	return labels, actions
}

// tidy is oneLine, without its cost for text that is tidy already.
func tidy(text string) string {
	if isTidy(text) && !strings.Contains(text, "  ") {
		return text
	}
	return oneLine(text)
}

func (c *Card) readTitle(h header) {
	c.Title = tidy(h.value("title"))
	if c.Title == "" || c.Format == api.FormatSpeccify {
		if title, ok := firstHeading(c.text, c.bodyAt); ok {
			c.Title = tidy(title.text)
			if c.Format == api.FormatSpeccify && title.start == c.bodyAt && !strings.HasPrefix(c.text[title.start:], "##") {
				c.bodyAt = skipBlank(c.text, title.end)
			}
		}
	}
	c.Title = cmp.Or(c.Title, c.ID)
}

func (c *Card) readBody() {
	body := c.text[c.bodyAt:]
	found := findQuestions(body)
	c.Checklist = checklist(withoutEntries(body, found.entries, nil))
	for _, asked := range found.asked {
		c.Questions = append(c.Questions, asked.Question)
		c.NeedsHuman = c.NeedsHuman || asked.Open && !c.Archived()
	}
	if !c.ReadOnly && hasConflict(body, false) {
		c.warn("It has merge-conflict markers. Resolve them.")
	}
	if !utf8.ValidString(c.text) {
		c.warn("Some of its characters are not UTF-8, and show as \ufffd. Save the file as UTF-8.")
	}
}
