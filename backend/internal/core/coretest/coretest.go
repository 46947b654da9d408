// Package coretest gives the tests of the core's parts a real database, bus and workspace in scratch folders.
package coretest

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/scratchtest"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Check is the accepted action of every project that Open makes.
var Check = api.Action{Name: "test", Kind: api.ActionCommand, Command: "true"}

// Rig is what every part is given. It closes with the test.
type Rig struct {
	testing.TB
	DB       *store.Store
	Bus      *events.Bus
	Masker   *secrets.Masker
	Projects *workspace.Workspace
	// Project is set by Open.
	Project *workspace.Project
}

// New makes a rig with no project. A live one watches files, which a synctest bubble cannot.
func New(t testing.TB, live bool) *Rig {
	scratchtest.SetHome(t, t.TempDir())
	r := &Rig{TB: t, Bus: &events.Bus{}, Masker: secrets.NewMasker()}
	db, err := store.Open(filepath.Join(t.TempDir(), "db"))
	r.Must(err)
	r.DB, r.Projects = db, workspace.New(db, r.Bus, live)
	t.Cleanup(func() { _ = db.Close() })
	return r
}

// Open opens an empty project with the given sections.
func (r *Rig) Open(sections ...func(*workspace.Project) (workspace.Section, error)) {
	for _, open := range sections {
		r.Projects.Extend(open)
	}
	root := scratchtest.Dir(r)
	r.Cleanup(r.Projects.Close)
	project, err := r.Projects.Open(root)
	r.Must(err)
	r.Project = project
	r.Must(project.SaveActions("owner", "", Check))
}

// Must fails the test on an error.
func (r *Rig) Must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// Write replaces a file in one step, as an editor does. A relative name is in the project.
func (r *Rig) Write(name, text string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.Project.Root, name)
	}
	r.Must(os.MkdirAll(filepath.Dir(name), 0o755))
	r.Must(os.WriteFile(name+"~", []byte(text), 0o644))
	r.Must(os.Rename(name+"~", name))
}

// Tells holds that a change brings the screens an event, with nobody asking.
func (r *Rig) Tells(topic api.Topic, change func()) {
	r.Helper()
	reader := r.Bus.Subscribe()
	defer reader.Close()
	ctx, cancel := context.WithTimeout(r.Context(), 30*time.Second)
	defer cancel()
	change()
	for {
		batch, err := reader.Next(ctx)
		if err != nil {
			r.Fatalf("no event for %s", topic)
		}
		if slices.ContainsFunc(batch, func(event api.Event) bool { return event.Topic == topic }) {
			return
		}
	}
}

// Refuse makes the database refuse one kind of change, such as "INSERT ON runs", until allow is called.
func (r *Rig) Refuse(change string) (allow func()) {
	name := "refuse" + rand.Text()
	r.Must(r.DB.Maintain("CREATE TRIGGER " + name + " BEFORE " + change + " BEGIN SELECT RAISE(ABORT, 'disk is full'); END"))
	return func() { r.Must(r.DB.Maintain("DROP TRIGGER " + name)) }
}

// Proof is what the gate tells of a check's run.
type Proof interface {
	Fingerprint(ctx context.Context, project *workspace.Project, root string, action api.Action) (string, error)
	Observe(project *workspace.Project, run store.Run, action api.Action) (ended func(context.Context))
	RunChanged(store.Run)
}

// BeginCheck records a run of Check as the gate does, but runs nothing. It gives the function that ends the run with an exit code.
func (r *Rig) BeginCheck(proof Proof, root string) (end func(code int)) {
	tree := func() string {
		sum, err := proof.Fingerprint(r.Context(), r.Project, root, Check)
		r.Must(err)
		return sum
	}
	run := store.Run{Tree: tree(), Definition: workspace.DefinitionHash(Check), Run: api.Run{
		RunID: rand.Text(), Project: r.Project.Root, Cwd: root, Action: Check.Name, Status: api.StatusRunning,
	}}
	r.Must(r.DB.Write(func(tx *store.Tx) error { return tx.AddRun(run) }))
	proof.RunChanged(run)
	ended := proof.Observe(r.Project, run, Check)
	return func(code int) {
		ended(r.Context())
		run.Status, run.ExitCode, run.TreeAfter = api.StatusFinished, &code, tree()
		r.Must(r.DB.Write(func(tx *store.Tx) error { return tx.UpdateRun(run) }))
		proof.RunChanged(run)
	}
}
