package workspace

import (
	"log/slog"
	"slices"

	"runboard/backend/api"
	"runboard/backend/trust"
)

const (
	maxNotices = 20
	// maxWarnings bounds the warnings apart from the notices, so that a flood of those cannot hide one.
	maxWarnings     = 100
	warningsSetting = "warnings"
)

// Warn shows the owner a notice that must not be missed: it outlasts a restart, until it is dismissed.
func (w *Workspace) Warn(warning api.Notice) {
	w.changeWarnings(func(warnings []api.Notice) []api.Notice {
		if len(warnings) >= maxWarnings {
			warning = api.Notice{Message: "There were more warnings about confined runs than can be listed. Look at the files that the latest runs changed."}
		}
		warning.ID = trust.Hash(warning.Message)
		return append(slices.DeleteFunc(warnings, func(old api.Notice) bool { return old.ID == warning.ID }), warning)
	})
}

func (w *Workspace) changeWarnings(change func([]api.Notice) []api.Notice) {
	w.warning.Lock()
	defer w.warning.Unlock()
	changed := change(slices.Clone(w.warnings))
	if slices.Equal(changed, w.warnings) {
		return
	}
	if err := w.db.SaveSetting(warningsSetting, changed); err != nil {
		slog.Error("save the warnings", "error", err)
	}
	w.mu.Lock()
	w.warnings = changed
	w.mu.Unlock()
	w.bus.Changed("", api.TopicStatus)
}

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
	return slices.Concat(w.warnings, w.notices)
}

func (w *Workspace) dismiss(id string) {
	w.changeWarnings(func(warnings []api.Notice) []api.Notice {
		return slices.DeleteFunc(warnings, func(n api.Notice) bool { return n.ID == id })
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notices = slices.DeleteFunc(w.notices, func(n api.Notice) bool { return n.ID == id })
	w.bus.Changed("", api.TopicStatus)
}
