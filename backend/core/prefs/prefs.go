// Package prefs holds the owner's settings for all projects.
package prefs

import (
	"cmp"
	"slices"
	"sync/atomic"

	"runboard/backend/api"
	"runboard/backend/store"
)

const settingName = "preferences"

// Prefs are read on every call, so they are kept in memory.
type Prefs struct {
	db      *store.Store
	current atomic.Pointer[api.Settings]
}

// Load reads the settings, with defaults for those never saved.
func Load(db *store.Store) (*Prefs, error) {
	settings := api.Settings{
		RunTimeoutSeconds: 600, MaxTimeoutSeconds: 3600, MaxRuns: 16,
		RunOutputMiB: 64, TotalOutputMiB: 2048, SnapshotsMiB: 5120, Theme: api.ThemeSystem,
	}
	p := &Prefs{db: db}
	p.current.Store(&settings)
	return p, db.Setting(settingName, &settings)
}

// Get returns the settings in force.
func (p *Prefs) Get() api.Settings { return *p.current.Load() }

// OutputLimits are the bytes of output kept per run and in all.
func (p *Prefs) OutputLimits() (perRun, total int64) {
	settings := p.Get()
	return int64(settings.RunOutputMiB) << 20, int64(settings.TotalOutputMiB) << 20
}

// Save stores settings that Validate passes.
func (p *Prefs) Save(settings api.Settings) error {
	if err := Validate(settings); err != nil {
		return err
	}
	// A program written before this setting existed does not send it.
	settings.SnapshotsMiB = cmp.Or(settings.SnapshotsMiB, p.Get().SnapshotsMiB)
	if err := p.db.SaveSetting(settingName, settings); err != nil {
		return err
	}
	p.current.Store(&settings)
	return nil
}

// Validate names the first setting that is out of range.
func Validate(s api.Settings) error {
	const week = 7 * 24 * 3600
	if !slices.Contains([]api.Theme{api.ThemeSystem, api.ThemeLight, api.ThemeDark}, s.Theme) {
		return api.Errorf(api.CodeInvalid, "The theme must be system, light or dark.")
	}
	return cmp.Or(
		within("A run's time, in seconds,", s.RunTimeoutSeconds, 1, week),
		within("The longest time a caller may ask for, in seconds,", s.MaxTimeoutSeconds, s.RunTimeoutSeconds, week),
		within("The number of runs at once", s.MaxRuns, 1, 256),
		within("The output stored per run, in MiB,", s.RunOutputMiB, 1, 4096),
		within("The output stored in all, in MiB,", s.TotalOutputMiB, s.RunOutputMiB, 1<<20),
		within("The space for snapshots, in MiB,", cmp.Or(s.SnapshotsMiB, 1), 1, 1<<20),
	)
}

func within(what string, value, least, most int) error {
	if value < least || value > most {
		return api.Errorf(api.CodeInvalid, "%s must be from %d to %d.", what, least, most)
	}
	return nil
}
