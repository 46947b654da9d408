package bench

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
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

	var added, checks, worked []time.Duration
	for i := range cards {
		began, before := time.Now(), processorTime(b, app.PID())
		landing := apptest.Do(app, api.LandCard, api.LandInput{Project: app.Project, Card: fmt.Sprint("c", i), Wait: true})
		took := time.Since(began)
		worked = append(worked, processorTime(b, app.PID())-before)
		if landing.State != api.LandingLanded || len(app.Runs()) != i+1 {
			b.Fatalf("%+v: %+v", landing, landing.Failure)
		}
		check := time.Duration(app.Runs()[0].DurationMS) * time.Millisecond
		added, checks = append(added, took-check), append(checks, check)
	}
	// The first landing also checks out the tree that the later ones reuse.
	warm := func(samples []time.Duration) time.Duration {
		return slices.Sorted(slices.Values(samples[1:]))[len(samples)/2-1]
	}
	note := fmt.Sprintf("adds %d ms, with %d ms of processor time; the first adds %d ms", warm(added).Milliseconds(), warm(worked).Milliseconds(), added[0].Milliseconds())
	report("Landing a card, 10,000 files; its check alone", warm(added)+warm(checks), warm(checks), note)
}

// processorTime is what a process and its ended children have used. A busy machine changes it far less than the time on the clock.
func processorTime(b *testing.B, pid int) (used time.Duration) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	apptest.Must(b, err)
	const tick = 10 * time.Millisecond
	for _, field := range strings.Fields(string(stat))[13:17] {
		ticks, err := strconv.Atoi(field)
		apptest.Must(b, err)
		used += time.Duration(ticks) * tick
	}
	return used
}
