package kanban

import "slices"

// Required names the checks that any column requires. A board may put its checks on a column before the last, such as Review.
func (b *Board) Required() (actions []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refresh()
	for _, column := range b.columns() {
		for _, action := range column.Requires {
			if !slices.Contains(actions, action) {
				actions = append(actions, action)
			}
		}
	}
	return actions
}
