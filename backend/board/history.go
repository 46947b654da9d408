package board

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/fingerprint/stamp"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/textfile"
)

const maxHistory = 64 << 20

// Event is a line of a card's history.
type Event struct {
	// At is set when the line is written.
	At      time.Time
	Kind    api.TimelineKind
	Actor   string
	Summary string
	Arrival
}

// Arrival is what an event that put a card in a column says about that.
type Arrival struct {
	To string `json:"to,omitzero"`
	// Entry pairs the line with the app's own record of the move.
	Entry    string      `json:"entry,omitzero"`
	Proofs   []api.Proof `json:"proofs,omitzero"`
	Override bool        `json:"override,omitzero"`
}

type historyLine struct {
	Timestamp string `json:"timestamp"`
	TicketID  string `json:"ticket_id,omitzero"`
	SpecID    string `json:"spec_id,omitzero"`
	EventType string `json:"event_type"`
	Actor     string `json:"actor"`
	Summary   string `json:"summary"`
	// Millis orders the line among runs, and leaves the timestamp as other tools write it.
	Millis int `json:"millis,omitzero"`
	Arrival
}

var safeName = lazyregexp.New(`^[\pL\pN_](?:[\pL\pN_. -]*[\pL\pN_-])?$`)

// historyPath of a Backlog.md card is iKanban's, since that format keeps none.
func (c *Card) historyPath() string {
	if c.Format == api.FormatSpeccify {
		return path.Dir(c.Path) + "/history.jsonl"
	}
	name := c.ID
	if c.twin || !safeName.MatchString(name) || utf8.RuneCountInString(name) > 60 {
		sum := sha256.Sum256([]byte(c.Path))
		name = fmt.Sprintf("%s-%x", asciiSlug(c.ID), sum[:4])
	}
	return historyDir + "/" + name + "/index.jsonl"
}

// processID is the part of an actor's name that means nothing on another machine, and so is not committed.
var processID = lazyregexp.New(`, pid \d+`)

func (c *Card) historyLine(event Event) historyLine {
	now := time.Now()
	line := historyLine{
		Timestamp: timestamp(now), Millis: now.Nanosecond() / 1e6, TicketID: c.ID,
		Actor: processID.ReplaceAllString(event.Actor, ""), Summary: event.Summary, Arrival: event.Arrival,
	}
	noun := "ticket"
	if c.Format == api.FormatSpeccify {
		noun, line.TicketID, line.SpecID = "spec", "", c.ID
	}
	switch event.Kind {
	case api.TimelineMoved:
		line.EventType = "station_changed"
	case api.TimelineNote:
		line.EventType = "agent_run"
	default:
		line.EventType = noun + "_" + string(event.Kind)
	}
	return line
}

// withHistory adds events to a card's history and saves the card, or does neither.
// The history is written first, because taking lines back needs no free space.
func (f *Folder) withHistory(card *Card, events []Event, save func() error) error {
	if len(events) == 0 {
		return save()
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, event := range events {
		if err := encoder.Encode(card.historyLine(event)); err != nil {
			return err
		}
	}
	name := card.historyPath()
	if err := f.checkWritable(name); err != nil {
		return err
	}
	takeBack, err := f.appendLines(name, lines.Bytes())
	if err != nil {
		return err
	}
	if err := save(); err != nil {
		takeBack()
		return err
	}
	return nil
}

// appendLines adds all of the lines to a history file, or none of them.
func (f *Folder) appendLines(name string, lines []byte) (takeBack func(), err error) {
	before, err := os.Lstat(f.abs(name))
	existed := err == nil
	if existed && !before.Mode().IsRegular() {
		return nil, api.Errorf(api.CodeRefused, "%s is not a plain file, so the card was not changed. Replace it with one.", name)
	}
	takeBack = func() {
		if existed {
			_ = os.Truncate(f.abs(name), before.Size())
		} else {
			_, _ = os.Remove(f.abs(name)), os.Remove(f.abs(path.Dir(name)))
		}
	}
	_ = os.MkdirAll(f.abs(path.Dir(name)), 0o777) // Opening reports the failure.
	file, err := os.OpenFile(f.abs(name), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		last := []byte{'\n'}
		if existed {
			_, _ = file.ReadAt(last, before.Size()-1)
		}
		if last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...)
		}
		_, err = file.Write(lines)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		takeBack()
		return nil, api.Errorf(api.CodeUnavailable, "The card's history cannot be written (%w), so the card was not changed. Check the folder's permissions and free space.", err)
	}
	return takeBack, nil
}

// History gives a card's events in the order written. Lines that do not parse are passed over.
func (f *Folder) History(card *Card) []Event {
	name := f.abs(card.historyPath())
	if !textfile.Inside(f.root, name) {
		return nil
	}
	file, err := textfile.Read(name, maxHistory)
	if err != nil {
		return nil
	}
	var events []Event
	for text := range strings.Lines(file.Text) {
		var line historyLine
		_ = json.Unmarshal([]byte(text), &line) // A field of the wrong type leaves the others read.
		if line.EventType == "" && line.Summary == "" {
			continue
		}
		event := Event{Kind: api.TimelineNote, Actor: line.Actor, Summary: line.Summary, Arrival: line.Arrival}
		switch {
		case line.EventType == "station_changed":
			event.Kind = api.TimelineMoved
		case strings.HasSuffix(line.EventType, "_created"):
			event.Kind = api.TimelineCreated
		case strings.HasSuffix(line.EventType, "_edited"):
			event.Kind = api.TimelineEdited
		}
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
			if at, err := time.Parse(layout, line.Timestamp); err == nil {
				event.At = at.UTC().Add(time.Duration(line.Millis) * time.Millisecond)
				break
			}
		}
		events = append(events, event)
	}
	return events
}

type lastMove struct {
	stamp stamp.Stamp
	event Event
}

// LastMove is the event that last put a card in a column, or the zero Event.
func (f *Folder) LastMove(card *Card) Event {
	name, started := card.historyPath(), time.Now()
	info, err := os.Stat(f.abs(name))
	if err != nil {
		delete(f.moves, name)
		return Event{}
	}
	if known := f.moves[name]; known.stamp.Vouches(info) {
		return known.event
	}
	found := lastMove{stamp: stamp.Of(info, started)}
	for _, event := range slices.Backward(f.History(card)) {
		if event.Kind == api.TimelineMoved || event.To != "" {
			found.event = event
			break
		}
	}
	f.moves[name] = found
	return found.event
}
