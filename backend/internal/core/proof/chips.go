package proof

import (
	"maps"

	"runboard/backend/api"
)

// Chips gives every chip of a board, and keeps the trees that they speak of followed.
// ownRoots holds the cards that have a working tree of their own, by key. keyOf gives the
// key of the card that a run named, or "" if that card is gone.
func (c *Checker) Chips(ownRoots map[string]string, keyOf func(named string) string) (api.Checks, error) {
	project := c.trees.project
	shown := map[string]bool{project: true}
	for _, root := range ownRoots {
		shown[root] = true
	}
	c.trees.show(shown)

	chips := api.Checks{Shared: map[string]api.Check{}, Cards: map[string]map[string]api.Check{}}
	for _, entry := range c.policy.Actions {
		name, roots := entry.Action.Name, map[string]string{}
		var ran []string
		var err error
		if isPerCard(entry) {
			ran, err = c.DB.CardsThatRan(project, name)
		} else {
			chips.Shared[name], _, err = c.Check(name, "", project)
		}
		if err != nil {
			return chips, err
		}
		for _, named := range ran {
			roots[keyOf(named)] = project
		}
		delete(roots, "")
		maps.Copy(roots, ownRoots)
		for card, root := range roots {
			if chips.Cards[card] == nil {
				chips.Cards[card] = map[string]api.Check{}
			}
			chips.Cards[card][name], _, err = c.Check(name, card, root)
			if err != nil {
				return chips, err
			}
		}
	}
	return chips, nil
}
