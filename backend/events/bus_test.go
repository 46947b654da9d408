package events

import (
	"fmt"
	"strings"
	"testing"

	"runboard/backend/api"
)

func next(t *testing.T, reader *Reader) (seen []string) {
	t.Helper()
	batch, err := reader.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, event := range batch {
		seen = append(seen, string(event.Type)+string(event.Topic)+event.Subject)
	}
	return seen
}

func TestEventsKeepTheirOrderAndRepeatedChangesFold(t *testing.T) {
	var bus Bus
	reader := bus.Subscribe()
	bus.Changed("", api.TopicBoard, api.TopicRules, api.TopicBoard)
	bus.Publish(api.Event{Type: api.EventRun, Subject: "1"})
	bus.Publish(api.Event{Type: api.EventRun, Subject: "1"})
	if got := fmt.Sprint(next(t, reader)); got != "[reload changedboard changedrules run1 run1]" {
		t.Error(got)
	}
}

func TestAReaderThatFallsBehindIsToldToReloadAndHoldsNoOtherBack(t *testing.T) {
	for name, event := range map[string]api.Event{
		"many":  {Type: api.EventRun},
		"large": {Type: api.EventOutput, Output: &api.Output{Text: strings.Repeat("x", 1<<20)}},
	} {
		var bus Bus
		slow, quick := bus.Subscribe(), bus.Subscribe()
		next(t, slow)
		next(t, quick)
		for range maxQueuedEvents + 1 {
			bus.Publish(event)
			if got := next(t, quick); len(got) != 1 || got[0] != string(event.Type) {
				t.Fatalf("%s: the quick reader got %v", name, got)
			}
		}
		if got := next(t, slow); got[0] != "reload" || len(got) > 5 {
			t.Errorf("%s: the slow reader got %d events, first %s", name, len(got), got[0])
		}
	}
}
