package store

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"runboard/backend/api"
)

func TestUnfinishedRunsAreFoundHoweverManyEndedSince(t *testing.T) {
	db, err := Open(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	write := func(change func(*Tx, Run) error, id string, status api.RunStatus) {
		if err := db.Write(func(tx *Tx) error { return change(tx, Run{Run: api.Run{RunID: id, Status: status}}) }); err != nil {
			t.Fatal(err)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	var open []string
	for n := range 6 * markEvery {
		open = append(open, strconv.Itoa(n))
		write((*Tx).AddRun, strconv.Itoa(n), []api.RunStatus{api.StatusQueued, api.StatusRunning}[n%2])
		// Most end at once, and a few stay for hundreds of runs.
		for _, end := range []struct{ at, odds int }{{len(open) - 1, 99}, {0, 1}} {
			if len(open) > 0 && random.IntN(100) < end.odds {
				write((*Tx).UpdateRun, open[end.at], api.StatusFinished)
				open = slices.Delete(open, end.at, end.at+1)
			}
		}
		found, err := db.UnfinishedRuns()
		if err != nil || !slices.EqualFunc(found, open, func(run Run, id string) bool { return run.RunID == id }) {
			t.Fatalf("after run %d: found %d runs, want %v: %v", n, len(found), open, err)
		}
	}
	if mark, _, _ := selectOne(db, scanValue[int], "SELECT seq FROM runs_ended"); mark < markEvery {
		t.Errorf("the mark stayed at %d", mark)
	}
}
