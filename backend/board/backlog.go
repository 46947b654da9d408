package board

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

const (
	descriptionHeading = "## Description"
	// backlogTime is how Backlog.md writes a time, always in UTC.
	backlogTime = "2006-01-02 15:04"
)

// sectionStart matches the start of a section that Backlog.md manages, such as the acceptance criteria.
var sectionStart = lazyregexp.New(`(?m)^(## .*\n+)?<!-- .*:BEGIN -->`)

func beforeSections(body string) string {
	if at := sectionStart.FindStringIndex(body); at != nil {
		return body[:at[0]]
	}
	return body
}

// described puts plain text where Backlog.md looks for a task's description.
func described(body string) string {
	plain := beforeSections(body)
	if isBlank(plain) || strings.Contains(body, descriptionHeading) || strings.Contains(body, "DESCRIPTION:BEGIN") {
		return body
	}
	sections := body[len(plain):]
	if sections != "" {
		sections = "\n" + sections
	}
	return descriptionHeading + "\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n" + strings.TrimRight(plain, "\n") + "\n<!-- SECTION:DESCRIPTION:END -->\n" + sections
}

// settingsOf gives the settings of the Backlog.md folder that holds a card. They are empty for a card of another format.
func (b *Board) settingsOf(card *Card) backlog {
	for _, settings := range b.layout.backlogs {
		if card.isYAML() && strings.HasPrefix(card.Path, settings.dir+"/tasks/") {
			return settings
		}
	}
	return backlog{}
}

// HasDefaultAssignee reports a card that is assigned to those whom Backlog.md's settings give every new task.
func (b *Board) HasDefaultAssignee(card *Card) bool {
	return card.Assignee != "" && card.Assignee == strings.Join(b.settingsOf(card).defaultAssignee, ", ")
}

// withDefinitionOfDone adds the project's checklist to the body of a new task, unless the body brings its own.
func (b backlog) withDefinitionOfDone(body string) string {
	if len(b.definitionOfDone) == 0 || strings.Contains(body, "<!-- DOD:BEGIN -->") {
		return body
	}
	var items strings.Builder
	for i, item := range b.definitionOfDone {
		fmt.Fprintf(&items, "- [ ] #%d %s\n", i+1, oneLine(item))
	}
	return insertBlock(body, len(body), "## Definition of Done\n<!-- DOD:BEGIN -->\n"+items.String()+"<!-- DOD:END -->\n", "\n")
}

// spellPriority gives an edit's priority as Backlog.md writes it, and refuses one that the project does not have.
func (b backlog) spellPriority(edit Edit) (Edit, error) {
	if edit.Priority == nil || isBlank(*edit.Priority) || len(b.priorities) == 0 {
		return edit, nil
	}
	priority := strings.ToLower(oneLine(*edit.Priority))
	if !slices.ContainsFunc(b.priorities, func(known string) bool { return strings.EqualFold(oneLine(known), priority) }) {
		return edit, api.Errorf(api.CodeInvalid, "This project has no priority %.40q. Use one of: %s.", priority, strings.Join(b.priorities, ", "))
	}
	edit.Priority = &priority
	return edit, nil
}

// withUpdatedDate dates a task's changed text. As in Backlog.md, a change of the ordinal alone is no update.
func (c *Card) withUpdatedDate(text string, now time.Time) string {
	if !c.isYAML() {
		return text
	}
	before, _, _ := splitFront(c.text, true)
	after, _, state := splitFront(text, true)
	if state != frontClosed || before.set("ordinal", "") == after.set("ordinal", "") {
		return text
	}
	value := " '" + now.UTC().Format(backlogTime) + "'"
	_, dated := after.find("updated_date")
	created, hasCreated := after.find("created_date")
	if hasCreated && !dated {
		return text[:created.end] + "updated_date:" + value + newline(text) + text[created.end:]
	}
	return after.set("updated_date", value)
}
