package confinement

import (
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/sandbox"
	"runboard/backend/store"
)

// blocked lists what the sandbox seems to have refused a run that has ended.
func (r *Run) blocked(processes []*sandbox.Run, record store.Run, output func() (stdout, stderr string)) (blocks []api.Block) {
	add := func(block api.Block) {
		if !slices.ContainsFunc(blocks, func(known api.Block) bool { return known.Need == block.Need }) {
			block.Need.Name = r.confinement.parts.Masker.String(block.Need.Name)
			blocks = append(blocks, block)
		}
	}
	refusedHosts := r.ungranted()
	for _, need := range refusedHosts {
		add(api.Block{Need: need})
	}
	if len(processes) == 0 {
		return blocks
	}
	// The stages of a pipeline have the same rights, so one can judge the output of all.
	for _, guess := range processes[0].Blocked(suspectOutput(record, output)) {
		need, ok := r.needFor(guess, record)
		// A tool reports the proxy's refusal as it would a missing sign-in.
		if ok && (need.Kind != api.NeedSignIn || len(refusedHosts) == 0) {
			add(api.Block{Need: need, Evidence: guess.Evidence})
		}
	}
	return blocks
}

// suspectOutput is the output that may tell of a refusal. What a successful run prints on stdout is
// mostly the text of files, which may quote any error. That is not so where the line sends
// its errors there, as `npm install 2>&1 | tail` does, whose exit code also hides the failure.
func suspectOutput(record store.Run, output func() (stdout, stderr string)) string {
	stdout, stderr := output()
	if record.Passed() && !strings.Contains(record.Command, "2>&1") {
		return stderr
	}
	return stdout + "\n" + stderr
}

// needFor gives what to ask for. It reports false for a guess that nobody could be granted.
func (r *Run) needFor(guess sandbox.Block, record store.Run) (api.Need, bool) {
	switch guess.Kind {
	case sandbox.BlockedHost:
		return api.Need{}, false // The run's own questions know these better.
	case sandbox.BlockedOutside:
		return Outside(record.Command), true
	}
	need, err := r.confinement.parseNeed(record.Project, guess.Need)
	return need, err == nil && !slices.Contains(r.Needs, need)
}
