package mcpserver

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/runner"
)

// frameWriter writes an answer to `runboard exec`. It drops errors, since a caller that has gone also ends the request's context.
type frameWriter struct{ w http.ResponseWriter }

func (f frameWriter) frame(kind api.ExecFrame, data []byte) {
	_, _ = f.w.Write(binary.BigEndian.AppendUint32([]byte{byte(kind)}, uint32(len(data))))
	_, _ = f.w.Write(data)
}

func (f frameWriter) flush() { _ = http.NewResponseController(f.w).Flush() }

func (f frameWriter) status(kind api.ExecFrame, status api.ExecStatus) {
	encoded, _ := json.Marshal(status) // The type cannot make this fail.
	f.frame(kind, encoded)
	f.flush()
}

func (f frameWriter) refuse(err error) {
	f.status(api.ExecEnd, api.ExecStatus{Status: gate.RefusalStatus(err), Message: err.Error()})
}

func (f frameWriter) output(reading runner.Reading, runID string) {
	if reading.Dropped > 0 {
		f.frame(api.ExecStderr, fmt.Appendf(nil, "runboard: %d bytes of output are left out here. read_run, with run_id %s, has the log.\n", reading.Dropped, runID))
	}
	for _, chunk := range reading.Chunks {
		kind := api.ExecStdout
		if chunk.Stderr {
			kind = api.ExecStderr
		}
		f.frame(kind, chunk.Data)
	}
	if len(reading.Chunks) > 0 {
		f.flush()
	}
}

// excerpt answers with what the log's ends hold, for a run that had no terminal of this caller's.
func (f frameWriter) excerpt(result runner.Result) {
	f.frame(api.ExecStdout, []byte(result.Stdout))
	f.frame(api.ExecStderr, []byte(result.Stderr))
}

func statusOf(result runner.Result) api.ExecStatus {
	return api.ExecStatus{Status: result.Status, RunID: result.RunID, ExitCode: result.ExitCode, Message: strings.TrimSpace(result.Error + " " + result.Blocked + " " + result.Note)}
}

func within(ctx context.Context, seconds float64) (context.Context, context.CancelFunc) {
	if seconds <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
}

// attend streams a call to its caller until the call ends, the caller goes, or its wait is over.
func (d *shellDoor) attend(ctx context.Context, out frameWriter, call *shellCall, waitSeconds float64) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d.mu.Lock()
	d.attended[call] = cancel
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.attended, call)
	}()

	runID := call.ticket.RunID()
	before, _ := d.core.Gate.Run(runID) // Follow reports a run that cannot be found.
	if before.Service && before.Status == api.StatusRunning && !d.core.Runner.Feeds(runID, call.terminal) {
		call.ticket.Leave()
		message := strings.TrimSpace("This service is already running, as run " + runID + ". " + before.Live.Address)
		out.status(api.ExecEnd, api.ExecStatus{Status: api.StatusFinished, RunID: runID, ExitCode: new(0), Message: message})
		return
	}
	if before.Status == api.StatusPending || before.Status == api.StatusQueued {
		out.status(api.ExecState, api.ExecStatus{Status: before.Status, RunID: runID})
	}

	waiting, stopWaiting := within(ctx, waitSeconds)
	defer stopWaiting()
	result, last := stream(waiting, out, call)
	status := statusOf(result)
	switch {
	case !result.Status.Open():
		call.ticket.Leave()
		if !last.Started {
			out.excerpt(result)
		}
		if result.Status == api.StatusFinished {
			status.Folder = cmp.Or(last.Folder, call.folder)
		}
	case ctx.Err() != nil:
		call.terminal.Attach(false)
		call.ticket.Abandon(call.caller)
		if run, err := d.core.Gate.Run(runID); err == nil && run.Service && last.Started {
			d.core.Gate.Stop(context.WithoutCancel(ctx), runID, call.caller) // A service outlives its callers, but not the shell that started it.
		}
		status = api.ExecStatus{Status: api.StatusStopped, RunID: runID, Message: "It was cancelled."}
	default:
		d.handOver(call)
		status.Message, status.WaitsFor = "", last.WaitsFor
	}
	out.status(api.ExecEnd, status)
}

// stream passes output on until the call or ctx ends. It gives the result, and the terminal's last reading.
func stream(ctx context.Context, out frameWriter, call *shellCall) (runner.Result, runner.Reading) {
	runID := call.ticket.RunID()
	ended := make(chan runner.Result, 1)
	go func() { ended <- call.ticket.Follow(ctx) }()
	var told runner.Reading
	for {
		reading := call.terminal.Read()
		if reading.Started != told.Started || reading.WaitsFor != told.WaitsFor {
			told.Started, told.WaitsFor = reading.Started, reading.WaitsFor
			out.status(api.ExecState, api.ExecStatus{Status: api.StatusRunning, RunID: runID, WaitsFor: reading.WaitsFor})
		}
		out.output(reading, runID)
		select {
		case <-reading.Changed:
		case result := <-ended:
			reading = call.terminal.Read()
			out.output(reading, runID)
			return result, reading
		}
	}
}

// answerFromRecord resumes a call whose output is not kept here, as after a restart of the app.
func (d *shellDoor) answerFromRecord(ctx context.Context, out frameWriter, in api.ExecInput) {
	ctx, cancel := within(ctx, in.WaitSeconds)
	defer cancel()
	if run, err := d.core.Gate.Run(in.Resume); err == nil && run.Status.Open() {
		out.status(api.ExecState, api.ExecStatus{Status: run.Status, RunID: run.RunID})
	}
	result := d.core.Gate.AwaitEnd(ctx, in.Resume)
	if !result.Status.Open() {
		out.excerpt(result)
	}
	out.status(api.ExecEnd, statusOf(result))
}
