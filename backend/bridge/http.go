package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

var (
	errUnreachable = errors.New("Runboard cannot be reached, so nothing was run. Try again, or ask the owner to run `runboard doctor`.")
	errCutOff      = errors.New("Runboard stopped before it answered. The call was not repeated: check whether it took effect before you call again.")
)

func isUnreachable(err error) bool { return errors.Is(err, errUnreachable) }

func (k *link) do(ctx context.Context, method string, m *message) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, k.URL, bytes.NewReader(m.raw))
	if err != nil {
		return nil, err
	}
	headers := map[string]string{mcp.HeaderSessionID: k.session, mcp.HeaderProtocolVersion: k.revision}
	if revision := m.params().Meta.Revision; revision != "" {
		headers = mcp.StandardHeaders(revision, m.Method, m.Params)
		request.Header.Set(mcp.HeaderProtocolVersion, revision)
	}
	for name, value := range headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := k.http.Do(request)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return nil, errUnreachable
	} else if err != nil {
		return nil, errCutOff
	}
	return response, nil
}

// post sends a message and gives its answer. What the server sends before that goes to other.
func (k *link) post(ctx context.Context, m *message, other func([]byte)) ([]byte, error) {
	response, err := k.do(ctx, http.MethodPost, m)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if m.Method == "" || m.ID == nil {
		return nil, nil
	}
	return readAnswer(response, m.ID, other)
}

func readAnswer(response *http.Response, id json.RawMessage, other func([]byte)) (answer []byte, err error) {
	if isStream(response) {
		readEvents(response.Body, func(data []byte) {
			if m, err := parse(data); err == nil && m.Method == "" {
				answer = data
			} else {
				other(data)
			}
		})
		if answer == nil {
			return nil, errCutOff
		}
		return answer, nil
	}
	if answer, err = io.ReadAll(response.Body); err != nil {
		return nil, errCutOff
	}
	switch m, err := parse(answer); {
	case err == nil && m.Error != nil:
		// A refusal at the door has no id, and the client would wait for ever.
		return encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": m.Error}), nil
	case err != nil || m.ID == nil:
		return nil, fmt.Errorf("Runboard answered %s: %.200s", response.Status, bytes.TrimSpace(answer))
	}
	return answer, nil
}

func isStream(response *http.Response) bool {
	return strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
}

// readEvents gives the data of each whole server-sent event.
func readEvents(stream io.Reader, each func(data []byte)) {
	var data []byte
	for reader := bufio.NewReader(stream); ; {
		line, err := reader.ReadBytes('\n')
		if err != nil {
			return
		}
		if part, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, part...)
		} else if len(bytes.TrimSpace(line)) == 0 && data != nil {
			each(data)
			data = nil
		}
	}
}
