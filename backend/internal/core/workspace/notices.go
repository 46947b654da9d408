package workspace

import (
	"slices"

	"runboard/backend/api"
	"runboard/backend/trust"
)

const maxNotices = 20

// Notify shows the owner a notice, once, until it is dismissed.
func (w *Workspace) Notify(notice api.Notice) {
	notice.ID = trust.Hash(notice.Message)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.notices) < maxNotices && !slices.Contains(w.notices, notice) {
		w.notices = append(w.notices, notice)
		w.bus.Changed("", api.TopicStatus)
	}
}

// Notices are those not yet dismissed.
func (w *Workspace) Notices() []api.Notice {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return slices.Clone(w.notices)
}

func (w *Workspace) dismiss(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notices = slices.DeleteFunc(w.notices, func(n api.Notice) bool { return n.ID == id })
	w.bus.Changed("", api.TopicStatus)
}
