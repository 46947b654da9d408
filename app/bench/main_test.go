// Package bench measures the built program beside its baselines. Each row takes
// its samples in turn with the baseline's, so that a busy machine slows both alike.
// Run it with `build/task bench`.
package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"runboard/app/apptest"
)

var program, _ = filepath.Abs(cmp.Or(os.Getenv("RUNBOARD_BIN"), "../../build/bin/runboard"))

// newApp is a scratch app that runs the built program.
func newApp(b *testing.B) *apptest.App {
	app := apptest.New(b)
	app.Env = append(app.Env, "RUNBOARD_CPU_PROFILE="+os.Getenv("RUNBOARD_CPU_PROFILE"))
	link := filepath.Join(app.Bin, "runboard")
	apptest.Must(b, os.Remove(link))
	apptest.Must(b, os.Symlink(program, link))
	b.Chdir(app.Project) // As an agent would be.
	return app
}

// medians times each piece of work in turn, rounds times over, after a tenth as many to warm up.
func medians(rounds int, work ...func()) []time.Duration {
	samples := make([][]time.Duration, len(work))
	for round := -max(rounds/10, 1); round < rounds; round++ {
		for i, do := range work {
			began := time.Now()
			if do(); round >= 0 {
				samples[i] = append(samples[i], time.Since(began))
			}
		}
	}
	middle := make([]time.Duration, len(work))
	for i := range samples {
		slices.Sort(samples[i])
		middle[i] = samples[i][rounds/2]
	}
	return middle
}

func report(row string, took, baseline time.Duration, note string) {
	milliseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	fmt.Printf("| %-52s | %9.3f ms | %9.3f ms | %5.2f× | %s\n", row, milliseconds(took), milliseconds(baseline), float64(took)/float64(baseline), note)
}

// peakMemory is the most that a process has had resident.
func peakMemory(b *testing.B, pid int) string {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	apptest.Must(b, err)
	kib, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1]))
	apptest.Must(b, err)
	return fmt.Sprintf("peak %d MiB", kib>>10)
}
