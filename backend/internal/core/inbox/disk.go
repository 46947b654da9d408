package inbox

import (
	"runboard/backend/api"
	"runboard/backend/internal/core/record"
	"runboard/backend/store"
)

// Event is an entry for the history of a request.
type Event struct {
	Ruling api.Ruling
	By     api.Actor
	Note   string
}

// write saves a request's next stage together with its history, and returns once both are on the disk itself.
func (in *Inbox) write(next store.Request, event *Event) error {
	return in.db.Decide(func(tx *store.Tx) error {
		if event != nil {
			entry := api.HistoryEntry{
				Project: next.Shown.Project, Client: next.Shown.Client, RunID: next.Shown.RunID,
				Subject: in.masker.String(titleOf(next.Shown)), Ruling: event.Ruling, By: event.By.String(), Note: event.Note,
			}
			if next.Shown.Need != "" {
				entry.Subject = in.masker.String(next.Shown.Need) + ", for " + entry.Subject
			}
			if entry.Ruling == api.RulingExpired {
				entry.Subject = record.Clip(entry.Subject)
			}
			if err := tx.AddHistory(entry); err != nil {
				return err
			}
		}
		return tx.PutRequest(in.forDisk(next))
	})
}

// forDisk is what the database may hold of a request. Of a closed one that is
// only what a late reader needs, since any caller can park and withdraw without end.
func (in *Inbox) forDisk(request store.Request) store.Request {
	request = in.withoutSecrets(request)
	if shown := &request.Shown; request.State == store.RequestClosed {
		request.Call, shown.Verdict, shown.Arguments, shown.Inputs, shown.Edits = "", api.Verdict{}, "", nil, nil
		shown.Command, shown.Tool = record.Clip(shown.Command), record.Clip(shown.Tool)
	}
	return request
}

// withoutSecrets masks what is shown of a request that holds a known secret, and drops what its
// asker stored. After a restart, such a request can be denied but never used.
func (in *Inbox) withoutSecrets(request store.Request) store.Request {
	shown := request.Shown
	// A secret can lie across two segments, where it would not be found.
	if command := in.masker.String(shown.Command); command != shown.Command {
		shown.Verdict.Segments = []api.Segment{{Text: command, Marked: true}}
	}
	text, _ := api.Marshal(shown)
	masked := in.masker.String(string(text))
	if masked == string(text) && in.masker.String(request.Call) == request.Call {
		return request
	}
	request.Call, request.Shown = "{}", api.Request{}
	if api.Unmarshal([]byte(masked), &request.Shown) != nil {
		request.Shown = api.Request{ID: shown.ID, RunID: shown.RunID, Project: shown.Project, Kind: shown.Kind, CreatedAt: shown.CreatedAt}
	}
	return request
}
