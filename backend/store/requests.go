package store

import (
	"database/sql"
	"time"

	"runboard/backend/api"
)

// RequestState is how far a request has come.
type RequestState string

// The states. A granted or denied request holds its answer for the next caller.
const (
	RequestParked  RequestState = "parked"
	RequestGranted RequestState = "granted"
	RequestDenied  RequestState = "denied"
	RequestClosed  RequestState = "closed"
)

// Request is a call that was parked and has not run.
type Request struct {
	// Shown is what the owner sees.
	Shown api.Request
	// Key is equal for identical calls.
	Key   string
	State RequestState
	// Call is the gate's own JSON, from which it plans the run again.
	Call       string
	AnsweredAt time.Time
	AnsweredBy string
	// Status and Message are what callers hear of a denied or closed request.
	Status  api.RunStatus
	Message string
}

const selectRequests = "SELECT call_key, state, call, shown, answered_at, answered_by, status, message FROM requests"

func scanRequest(rows *sql.Rows) (r Request, err error) {
	err = rows.Scan(&r.Key, &r.State, &r.Call, jsonColumn{&r.Shown}, timeColumn{&r.AnsweredAt}, &r.AnsweredBy, &r.Status, &r.Message)
	return r, err
}

// OpenRequests are those that are not closed.
func (s *Store) OpenRequests() ([]Request, error) {
	return selectAll(s, scanRequest, selectRequests+" WHERE state <> 'closed'")
}

// Request finds one by the id that its run would have had.
func (s *Store) Request(runID string) (Request, bool, error) {
	return selectOne(s, scanRequest, selectRequests+" WHERE run_id = ?", runID)
}

// PutRequest saves a request.
func (tx *Tx) PutRequest(r Request) error {
	return tx.run(`INSERT OR REPLACE INTO requests (run_id, call_key, state, call, shown, answered_at, answered_by, status, message)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.Shown.RunID, r.Key, string(r.State), r.Call, jsonText(r.Shown), unixMilli(r.AnsweredAt), r.AnsweredBy, string(r.Status), r.Message)
}

// SpendRequest removes a request, in the transaction that records its run.
func (tx *Tx) SpendRequest(runID string) error {
	return tx.run("DELETE FROM requests WHERE run_id = ?", runID)
}
