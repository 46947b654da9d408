package guards

import (
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/guard"
	"runboard/backend/store"
)

const settingName = "guards"

// global are the guards that hold in all projects. They are read at the first use, and kept in memory.
type global struct {
	db *store.Store

	mu     sync.Mutex
	loaded bool
	guards []api.Guard
}

func (g *global) list() ([]api.Guard, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	err := g.load()
	return g.guards, err
}

// load needs mu.
func (g *global) load() error {
	if g.loaded {
		return nil
	}
	err := g.db.Setting(settingName, &g.guards)
	g.loaded = err == nil
	return err
}

// save replaces or adds a guard. With fresh nil, it removes one.
func (g *global) save(replace string, fresh *api.Guard) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.load(); err != nil {
		return err
	}
	all := slices.Clone(g.guards)
	index := func(name string) int {
		return slices.IndexFunc(all, func(one api.Guard) bool { return one.Name == name })
	}
	switch at := index(replace); {
	case at < 0 && (replace != "" || fresh == nil):
		return noSuchGuard(replace)
	case fresh == nil:
		all = slices.Delete(all, at, at+1)
	case fresh.Name != replace && index(fresh.Name) >= 0:
		return guard.Taken(fresh.Name)
	case at < 0:
		all = append(all, *fresh)
	default:
		all[at] = *fresh
	}
	if err := g.db.SaveSetting(settingName, all); err != nil {
		return err
	}
	g.guards = all
	return nil
}

func noSuchGuard(name string) error {
	return api.Errorf(api.CodeNotFound, "There is no guard %q any more.", name)
}
