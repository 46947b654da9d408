package board

import (
	"slices"

	"runboard/backend/api"
)

// spellLinks gives an edit's links as they are to be written. It refuses a new link that
// names no card or closes a cycle. A link that the card already has stays as it is written,
// even if it is broken, so that the others can be edited round it.
func (f *Folder) spellLinks(b *Board, card *Card, edit Edit) (Edit, error) {
	if edit.DependsOn != nil {
		var written []string
		for _, name := range cardNames(*edit.DependsOn...) {
			key := b.dependencyOn(name).Card
			kept := slices.IndexFunc(card.writtenDependsOn, func(old string) bool { return b.dependencyOn(old).Card == key })
			if kept >= 0 {
				written = append(written, card.writtenDependsOn[kept])
				continue
			}
			if cycle := b.route([]string{key}, card.Key, dependenciesOf); cycle != nil {
				return edit, api.Errorf(api.CodeInvalid, "%s cannot depend on %s, because that would form a cycle: %s.", card.Key, key, spellCycle(card.Key, cycle))
			}
			if err := f.checkExists(b, name); err != nil {
				return edit, err
			}
			written = append(written, key)
		}
		edit.DependsOn = new(splitList(written...))
	}
	if edit.Parent == nil || isBlank(*edit.Parent) {
		return edit, nil
	}
	key := b.dependencyOn(unquoted(*edit.Parent)).Card
	if key == card.Parent {
		edit.Parent = nil
		return edit, nil
	}
	if cycle := b.route([]string{key}, card.Key, parentOf); cycle != nil {
		return edit, api.Errorf(api.CodeInvalid, "%s cannot be part of %s, because that would form a cycle: %s.", card.Key, key, spellCycle(card.Key, cycle))
	}
	edit.Parent = &key
	return edit, f.checkExists(b, key)
}

// checkExists refuses a name that is neither a card's nor a completed task's.
func (f *Folder) checkExists(b *Board, name string) error {
	if b.named(name) != nil || isCompleted(f.completedTasks(b.layout), name) {
		return nil
	}
	_, err := b.Find(name)
	return err
}
