package story

import (
	"math/rand/v2"
	"testing"

	"runboard/app/internal/queuetest"
)

func TestEightQueuedCardsLandThroughKills(t *testing.T) {
	t.Parallel()
	round := queuetest.Begin(t, false)
	if made := round.Play(rand.New(rand.NewPCG(1, 0)), 10, 4); made == 0 {
		t.Error("the work was over before the first kill")
	}
	round.Audit()
}
