package connect

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// machine is a scratch folder with home/, and the projects shop/ and blog/.
type machine struct {
	t      failer
	dir    string
	url    string
	env    map[string]string
	stored []byte
	// program is where Runboard is installed.
	program string
}

func newMachine(t failer, dir string, files map[string]string) *machine {
	m := &machine{t: t, dir: dir, url: "http://127.0.0.1:8765/mcp", stored: []byte("{}"), program: "/bin/runboard"}
	for _, folder := range []string{"home", "shop/.git", "blog/.git"} {
		m.must(os.MkdirAll(m.path(folder), 0o755))
	}
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("%v", err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) write(name, text string) {
	m.must(errors.Join(os.MkdirAll(filepath.Dir(m.path(name)), 0o755), os.WriteFile(m.path(name), []byte(text), 0o644)))
}

func (m *machine) read(name string) string {
	text, _ := os.ReadFile(m.path(name))
	return string(text)
}

func (m *machine) replace(name, old, with string) {
	m.t.Helper()
	if !strings.Contains(m.read(name), old) {
		m.t.Fatalf("%s has no %q:\n%s", name, old, m.read(name))
	}
	m.write(name, strings.Replace(m.read(name), old, with, 1))
}

func (m *machine) load(project string) (Site, *Ledger) {
	ledger := &Ledger{}
	m.must(api.Unmarshal(m.stored, ledger))
	return Site{
		Root: m.path(project), Home: m.path("home"), URL: m.url, Program: m.program, Data: m.path("data"),
		Getenv: func(name string) string { return m.env[name] }, LookPath: func(name string) string { return "/bin/" + name },
	}, ledger
}

func (m *machine) try(project string, input api.ConnectInput) (api.ConnectPreview, error) {
	site, ledger := m.load(project)
	plan, err := NewPlan(site, ledger, input)
	if err != nil {
		return api.ConnectPreview{}, err
	}
	return plan.Preview, plan.Save(func() (err error) {
		m.stored, err = api.Marshal(ledger)
		return err
	})
}

func (m *machine) connect(project, agent string, options api.ConnectOptions) api.ConnectPreview {
	m.t.Helper()
	preview, err := m.try(project, api.ConnectInput{Agent: agent, Options: options})
	m.must(err)
	return preview
}

func (m *machine) disconnect(project, agent string) api.ConnectPreview {
	m.t.Helper()
	preview, err := m.try(project, api.ConnectInput{Agent: agent, Disconnect: true})
	m.must(err)
	return preview
}

func (m *machine) standing(project, agent string) api.Connection {
	return Inspect(m.load(project))[slices.Index(Names(), agent)]
}

// snapshot holds every file and folder.
func (m *machine) snapshot() map[string]string {
	all := map[string]string{}
	m.must(fs.WalkDir(os.DirFS(m.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		all[name] = m.read(name)
		return err
	}))
	return all
}

func (m *machine) wantSnapshot(want map[string]string) {
	m.t.Helper()
	got := m.snapshot()
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
		_, isThere := got[name]
		if _, wasThere := want[name]; isThere != wasThere || got[name] != want[name] {
			m.t.Fatalf("%s (there: %t) is\n%q, want\n%q", name, isThere, got[name], want[name])
		}
	}
}
