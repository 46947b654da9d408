package board

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// mostNamedInCycle is how many cards of a cycle a message names.
const mostNamedInCycle = 12

// linkKeys gives the format's names for the cards that this one waits for, and for the card that it is part of.
func (c *Card) linkKeys() (dependsOn, parent string) {
	if c.isYAML() {
		return "dependencies", "parent_task_id"
	}
	return "depends_on", "parent"
}

// readLinks takes the names as they are written. Board.link turns them into keys.
func (c *Card) readLinks(h header) {
	dependsOn, parent := c.linkKeys()
	c.DependsOn = cardNames(h.list(dependsOn)...)
	c.Parent = unquoted(h.value(parent))
	c.writtenDependsOn = c.DependsOn
}

// cardNames cleans a list of ids. People quote them in flat front matter too, as YAML has taught them.
func cardNames(written ...string) []string {
	if len(written) == 0 {
		return nil
	}
	names := splitList(written...)
	for i, name := range names {
		names[i] = unquoted(name)
	}
	return splitList(names...)
}

func unquoted(name string) string { return strings.Trim(tidy(name), `"' `) }

func (e *editor) setLinks(edit Edit, want *Card) {
	dependsOn, parent := e.linkKeys()
	if edit.DependsOn != nil && !slices.Equal(*edit.DependsOn, e.DependsOn) {
		want.DependsOn = cardNames(*edit.DependsOn...)
		e.setList(dependsOn, want.DependsOn)
	}
	if edit.Parent != nil && *edit.Parent != e.Parent {
		want.Parent = unquoted(*edit.Parent)
		e.setText(parent, want.Parent)
	}
}

var (
	taskID       = lazyregexp.New(`^(.+-)?(\d+(?:\.\d+)*)$`)
	leadingZeros = lazyregexp.New(`\b0+(\d)`)
)

// taskSpellings gives the forms in which Backlog.md takes a task's id: in any case, with or
// without its zeros, and with or without its prefix. The fullest form comes first.
func taskSpellings(id string) []string {
	parts := taskID.FindStringSubmatch(strings.ToLower(id))
	if parts == nil {
		return nil
	}
	number := leadingZeros.ReplaceAllString(parts[2], "$1")
	return []string{parts[1] + number, number}
}

// completedTasks gives the ids of the tasks that Backlog.md has moved off the board because they are done.
func (f *Folder) completedTasks(l layout) map[string]bool {
	completed := map[string]bool{}
	for _, b := range l.backlogs {
		entries, _ := os.ReadDir(f.abs(b.dir + "/completed"))
		for _, entry := range entries {
			task := Card{Card: api.Card{Path: entry.Name()}, Format: api.FormatBacklog}
			for _, spelling := range taskSpellings(task.stem()) {
				completed[spelling] = true
			}
		}
	}
	return completed
}

func hasLinks(card *Card) bool { return len(card.DependsOn) > 0 || card.Parent != "" }

// named gives the card that a link names, or nil.
func (b *Board) named(name string) *Card {
	if card := b.byKey[strings.ToLower(name)]; card != nil {
		return card
	}
	if spellings := taskSpellings(name); spellings != nil {
		return b.tasks()[spellings[0]]
	}
	return nil
}

// indexTasks gives Backlog.md's tasks by each spelling of their ids.
func (b *Board) indexTasks() map[string]*Card {
	tasks := map[string]*Card{}
	for _, card := range b.Cards {
		if card.isYAML() && card.Key == card.ID {
			for _, spelling := range taskSpellings(card.ID) {
				tasks[spelling] = card
			}
		}
	}
	return tasks
}

func isCompleted(completed map[string]bool, name string) bool {
	spellings := taskSpellings(name)
	return spellings != nil && completed[spellings[0]]
}

// IsDone reports a card that is in the column of finished work, or in the archive.
func (b *Board) IsDone(card *Card) bool { return b.Columns[card.column].Done || card.Archived() }

// link turns the names that cards give into keys, says of each dependency what the files
// know of it, and warns the cards that wait for each other.
func (b *Board) link() {
	for _, card := range b.Cards {
		if parent := b.named(card.Parent); parent != nil {
			card.Parent = parent.Key
		}
		card.DependsOn = nil
		for _, name := range card.writtenDependsOn {
			dependency := b.dependencyOn(name)
			if !slices.Contains(card.DependsOn, dependency.Card) {
				card.DependsOn = append(card.DependsOn, dependency.Card)
				card.Dependencies = append(card.Dependencies, dependency)
			}
		}
	}
	for _, card := range b.behindCycles() {
		if cycle := b.route(card.DependsOn, card.Key, dependenciesOf); cycle != nil {
			card.remark(fmt.Sprintf("Its dependencies form a cycle: %s. Remove one of them.", spellCycle(card.Key, cycle)))
		}
	}
}

func (b *Board) dependencyOn(name string) api.Dependency {
	other := b.named(name)
	switch {
	case other != nil && b.IsDone(other):
		return api.Dependency{Card: other.Key, Title: other.Title, State: api.DependencyMet}
	case other != nil:
		return api.Dependency{Card: other.Key, Title: other.Title, State: api.DependencyOpen}
	case isCompleted(b.layout.completed, name):
		return api.Dependency{Card: name, State: api.DependencyMet}
	}
	return api.Dependency{Card: name, State: api.DependencyMissing}
}

// behindCycles gives the cards that are in a cycle or wait for one. They are those that
// remain when every card that waits for no remaining card is taken away, again and again.
func (b *Board) behindCycles() (remaining []*Card) {
	waitsFor, dependents := map[*Card]int{}, map[*Card][]*Card{}
	for _, card := range b.Cards {
		for _, key := range card.DependsOn {
			if other := b.named(key); other != nil {
				waitsFor[card]++
				dependents[other] = append(dependents[other], card)
			}
		}
	}
	var free []*Card
	for card := range dependents {
		if waitsFor[card] == 0 {
			free = append(free, card)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		for _, card := range dependents[free[0]] {
			waitsFor[card]--
			if waitsFor[card] == 0 {
				free = append(free, card)
			}
		}
	}
	for card, count := range waitsFor {
		if count > 0 {
			remaining = append(remaining, card)
		}
	}
	return remaining
}

func dependenciesOf(card *Card) []string { return card.DependsOn }

func parentOf(card *Card) []string { return []string{card.Parent} }

// route gives the shortest chain of links that starts at one of some cards and ends at
// goal, or nil. The goal need not be on the board yet.
func (b *Board) route(starts []string, goal string, links func(*Card) []string) (chain []string) {
	cameFrom := map[string]string{}
	for _, start := range starts {
		cameFrom[start] = ""
	}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if strings.EqualFold(queue[0], goal) {
			for key := queue[0]; key != ""; key = cameFrom[key] {
				chain = append(chain, key)
			}
			slices.Reverse(chain)
			return chain
		}
		card := b.named(queue[0])
		if card == nil {
			continue
		}
		for _, next := range links(card) {
			if _, seen := cameFrom[next]; !seen && next != "" {
				cameFrom[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	return nil
}

func spellCycle(start string, chain []string) string {
	if len(chain) > mostNamedInCycle {
		chain = slices.Concat(chain[:mostNamedInCycle-2], []string{"…", start})
	}
	return start + " → " + strings.Join(chain, " → ")
}
