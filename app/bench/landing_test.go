package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// BenchmarkLanding lands cards whose branch has moved on, so that each needs a merge commit and a run of the check.
func BenchmarkLanding(b *testing.B) {
	const files, cards = 10_000, 8
	app := newApp(b)
	source := func(i int) string { return fmt.Sprintf("src/part-%d/file-%d.txt", i%200, i) }
	for i := range files {
		app.Write(source(i), fmt.Sprintln("This is file", i))
	}
	for i := range cards {
		app.Write(fmt.Sprintf(".agent/board/c%d.md", i), fmt.Sprintf("---\nid: c%d\ntitle: Card %[1]d\nstation: Backlog\n---\n", i))
	}
	app.Write(".agent/actions.json", `[{"name": "test", "command": "sleep 1"}]`)
	app.Git("add", "-A")
	app.Git("-c", "gc.auto=0", "commit", "-qm", "Start")
	app.Start()
	app.Trust()
	for i := range cards {
		tree := apptest.Do(app, api.CreateWorktree, api.CreateWorktreeInput{Project: app.Project, Card: fmt.Sprint("c", i)})
		for edit := range 5 {
			app.Write(tree.Dir+"/"+source(i*5+edit), "Edited\n")
		}
		// Its notes keep the worktree from being deleted, which is no part of the next card's landing.
		app.Write(".git/info/exclude", "notes\n")
		app.Write(tree.Dir+"/notes", "mine")
	}

	var added, checks []time.Duration
	for i := range cards {
		began := time.Now()
		landing := apptest.Do(app, api.LandCard, api.LandInput{Project: app.Project, Card: fmt.Sprint("c", i), Wait: true})
		took := time.Since(began)
		if landing.State != api.LandingLanded || len(app.Runs()) != i+1 {
			b.Fatalf("%+v: %+v", landing, landing.Failure)
		}
		check := time.Duration(app.Runs()[0].DurationMS) * time.Millisecond
		added, checks = append(added, took-check), append(checks, check)
	}
	// The first landing also checks out the tree that the later ones reuse.
	first, warm := added[0], slices.Sorted(slices.Values(added[1:]))
	median, check := warm[len(warm)/2], checks[len(checks)-1]
	report("Landing a card, 10,000 files; its check alone", median+check, check, fmt.Sprintf("adds %d ms; the first adds %d ms", median.Milliseconds(), first.Milliseconds()))
}
