package trust

import (
	"testing"
	"time"
)

func TestAChangeKeepsItsIDWhenTwoEarlierFormsWereAcceptedTogether(t *testing.T) {
	at := time.Now()
	l := &Ledger{synced: true, present: []Entry{{Key: "k", Content: "edited", Widens: true}}, records: map[string]record{
		Hash("wide"):   {entry: Entry{Key: "k", Content: "wide"}, acceptedAt: at},
		Hash("narrow"): {entry: Entry{Key: "k", Content: "narrow"}, acceptedAt: at},
	}}
	shown := l.Changes()[0].ID
	for range 500 {
		if id := l.Changes()[0].ID; id != shown {
			t.Fatalf("%s became %s", shown, id)
		}
	}
}
