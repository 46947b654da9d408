package soak

import (
	"math/rand/v2"
	"testing"

	"runboard/app/internal/queuetest"
)

// A round may end before the kills are used up. The rest then fall on another.
func TestKillsLoseAndRepeatNothingInTheQueue(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(chosenSeed(t), 1))
	for kills := chosenSize(t).kills; kills > 0 && !t.Failed(); {
		round := queuetest.Begin(t, true)
		made := round.Play(random, kills, 1)
		round.Audit()
		round.Stop()
		t.Logf("a round took %d kills", made)
		kills -= made
	}
}
