package story

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func openDatabase(app *apptest.App) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(app.Data, "runboard.db")+"?_pragma=busy_timeout(30000)")
	apptest.Must(app.T, err)
	db.SetMaxOpenConns(1)
	app.T.Cleanup(func() { _ = db.Close() })
	return db
}

func execSQL(t *testing.T, db *sql.DB, statement string) {
	t.Helper()
	_, err := db.Exec(statement)
	apptest.Must(t, err)
}

// expectNoRunsUntilMended holds a grant and a request while the database cannot be written.
func expectNoRunsUntilMended(t *testing.T, app *apptest.App, cause string, breakIt, mend func()) {
	app.Start()
	app.Allow("touch covered")
	agent := app.Agent("claude")
	granted, parked := agent.Ask("touch granted"), agent.Ask("touch parked")
	app.Answer(granted.RequestID, api.AnswerOnce)

	breakIt()
	for _, got := range []apptest.Result{agent.Run("touch covered"), agent.Read(granted.RunID)} {
		if !got.IsError || !strings.Contains(got.Error, cause) {
			t.Errorf("%+v", got)
		}
	}
	if answer := app.CLI("approve", parked.RequestID); answer.Code != 1 || !strings.Contains(answer.Stderr, cause) {
		t.Errorf("an answer that cannot be saved: %+v", answer)
	}
	if app.Exists("covered") || app.Exists("granted") {
		t.Error("something ran unrecorded")
	}
	mend()
	if got := agent.Read(granted.RunID); got.Code() != 0 || len(app.Pending()) != 1 {
		t.Errorf("a decision was lost: %+v", got)
	}
}

func TestALockedDatabaseRefusesRunsAndLosesNoDecision(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	db := openDatabase(app)
	expectNoRunsUntilMended(t, app, "locked", func() { execSQL(t, db, "BEGIN IMMEDIATE") }, func() { execSQL(t, db, "ROLLBACK") })
}

func TestADatabaseFromANewerVersionIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.MustCLI("status")
	db := openDatabase(app)
	execSQL(t, db, "PRAGMA user_version = 9999")
	apptest.Must(t, db.Close())
	before := app.Read(app.Data + "/runboard.db")
	for _, args := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"runs"}} {
		if got := app.CLI(args...); got.Code != 1 || !strings.Contains(got.Stderr, "newer version") {
			t.Errorf("%v: %+v", args, got)
		}
	}
	if app.Read(app.Data+"/runboard.db") != before {
		t.Error("the database changed")
	}
}

func TestADamagedDatabaseIsSetAsideWhole(t *testing.T) {
	t.Parallel()
	for name, at := range map[string]int{"header": 0, "table": 3 * 4096} {
		app := apptest.New(t)
		app.MustCLI("init")
		damaged := []byte(app.Read(app.Data + "/runboard.db"))
		copy(damaged[at:], strings.Repeat("damage", 1000))
		app.Write(app.Data+"/runboard.db", string(damaged))

		said := app.CLI("runs")
		aside, _ := filepath.Glob(app.Data + "/damaged-*")
		if len(aside) != 1 || !strings.Contains(said.Stderr, aside[0]) || app.Read(aside[0]+"/runboard.db") != string(damaged) {
			t.Fatalf("%s: %+v, set aside: %v", name, said, aside)
		}
		if status := app.MustCLI("status"); !strings.Contains(status, aside[0]) {
			t.Errorf("%s: the next start says nothing of it: %s", name, status)
		}
	}
}
