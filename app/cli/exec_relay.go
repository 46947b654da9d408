package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
	"unicode/utf8"

	"runboard/backend/api"
)

var errAppLeft = errors.New("Runboard stopped answering before the line ended. It may have quit. `runboard runs` shows whether the line ran.")

// execEnd is the last that the app said of a line.
type execEnd struct {
	api.ExecStatus
	// began is set if the line was started.
	began bool
}

func waitingFor(status api.ExecStatus) string {
	if status.WaitsFor != "" {
		return "it is waiting for the owner's answer about " + status.WaitsFor
	}
	switch status.Status {
	case api.StatusPending:
		return "it is waiting for the owner's answer"
	case api.StatusQueued:
		return "it is waiting for other runs to end"
	}
	return "it is still running"
}

// relayExec sends a line over conn, and copies its output to this process's own streams.
// The app takes the closing of conn for the caller's death, so nothing more is needed to stop the line.
func relayExec(ctx context.Context, conn net.Conn, in api.ExecInput, keepAlive time.Duration) (end execEnd, err error) {
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	frames, err := postExec(conn, in)
	if err != nil {
		return end, err
	}
	for {
		var head [5]byte
		stopSaying := sayAlive(keepAlive, end.ExecStatus)
		_, err := io.ReadFull(frames, head[:])
		stopSaying()
		if err != nil {
			return end, errAppLeft
		}
		data := make([]byte, binary.BigEndian.Uint32(head[1:]))
		if _, err := io.ReadFull(frames, data); err != nil {
			return end, errAppLeft
		}
		switch kind := api.ExecFrame(head[0]); kind {
		case api.ExecStdout:
			_, err = os.Stdout.Write(data)
		case api.ExecStderr:
			_, err = os.Stderr.Write(data)
		case api.ExecState, api.ExecEnd:
			end.ExecStatus = api.ExecStatus{}
			err = json.Unmarshal(data, &end.ExecStatus)
			if kind == api.ExecEnd {
				return end, err
			}
			end.began = end.began || end.Status == api.StatusRunning
			if !end.began {
				say("runboard: This has not started: %s.", waitingFor(end.ExecStatus))
			} else if end.WaitsFor != "" {
				say("runboard: This has paused: %s.", waitingFor(end.ExecStatus))
			}
		}
		if err != nil {
			return end, err
		}
	}
}

func postExec(conn net.Conn, in api.ExecInput) (io.Reader, error) {
	// JSON would replace such bytes, and another line would run than was given.
	if !utf8.ValidString(in.Line) {
		return nil, errors.New(`The line is not valid UTF-8. Write other bytes as $'\xNN'.`)
	}
	body, err := api.Marshal(in)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequest(http.MethodPost, "http://runboard"+api.ExecPath, bytes.NewReader(body)) //nolint:noctx // Closing conn cancels it.
	if err != nil {
		return nil, err
	}
	if err := request.Write(conn); err != nil {
		return nil, errAppLeft
	}
	response, err := http.ReadResponse(bufio.NewReaderSize(conn, 64<<10), request) //nolint:bodyclose // The caller closes conn.
	if err != nil {
		return nil, errAppLeft
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("The Runboard that is running does not take this line (%s). If it is an older version, ask the owner to restart it.", response.Status)
	}
	return response.Body, nil
}

// sayAlive says on stderr, until stop, that the call lives. It is for agents that kill a command which prints nothing.
func sayAlive(every time.Duration, status api.ExecStatus) (stop func()) {
	if every <= 0 {
		return func() {}
	}
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(every):
				say("runboard: This has not ended: %s.", waitingFor(status))
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}
