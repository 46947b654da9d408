package story

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
)

func TestGuardsForAllProjectsSurviveTheUpgradeFromFormat5(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	apptest.Must(t, os.MkdirAll(app.Data, 0o700))
	db, err := sql.Open("sqlite", filepath.Join(app.Data, "runboard.db"))
	apptest.Must(t, err)
	steps, err := filepath.Glob("../../backend/store/migrations/000[1-5]_*.sql")
	apptest.Must(t, err)
	var script strings.Builder
	for _, step := range steps {
		text, err := os.ReadFile(step)
		apptest.Must(t, err)
		script.Write(append(text, ";\n"...))
	}
	_, err = db.Exec(script.String() + `PRAGMA user_version = 5;
		INSERT INTO settings VALUES ('servers', '{"inherit":{},"written":[],"guards":[{"name":"freeze","command":"false"}]}')`)
	apptest.Must(t, err)
	apptest.Must(t, db.Close())

	app.Start()
	app.Allow("echo")
	if got := app.Agent("claude").Run("echo hello"); !strings.Contains(got.Error, `The guard "freeze" refused`) {
		t.Errorf("%+v", got)
	}
}
