// Package client calls the app's operations: over the owner's socket when the
// app is running, or straight on a router in this process.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"

	"runboard/backend/api"
	"runboard/backend/datadir"
	"runboard/backend/peer"
	"runboard/backend/rpc"
)

// ErrNotRunning means that nothing answers on the socket.
var ErrNotRunning = errors.New("Runboard is not running")

// Client sends an operation's JSON input and gives the JSON reply.
type Client func(ctx context.Context, operation string, input []byte) ([]byte, error)

// Call performs an operation.
func Call[In, Out any](ctx context.Context, send Client, op api.Op[In, Out], input In) (output Out, err error) {
	body, err := api.Marshal(input)
	if err != nil {
		return output, err
	}
	if body, err = send(ctx, op.Name, body); err != nil {
		return output, err
	}
	var reply struct {
		Result json.RawMessage `json:"result"`
		Error  *api.Error      `json:"error"`
	}
	if err := api.Unmarshal(body, &reply); err != nil {
		return output, err
	}
	if reply.Error != nil {
		return output, reply.Error
	}
	err = api.Unmarshal(reply.Result, &output)
	return output, err
}

// Local calls a router in this process.
func Local(router *rpc.Router, actor rpc.Actor) Client {
	return func(ctx context.Context, operation string, input []byte) ([]byte, error) {
		reply, _ := router.Serve(ctx, actor, operation, input)
		return reply, nil
	}
}

// Dial reaches the app that owns dir, or gives ErrNotRunning.
func Dial(dir datadir.Dir) (Client, error) {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", dir.Socket())
		if err != nil {
			return nil, ErrNotRunning
		}
		// A socket outside the data folder could have been put there by anyone.
		if dir.Socket() != dir.Path("owner.sock") && !peer.OfUnix(conn).SameUser() {
			return nil, errors.Join(ErrNotRunning, conn.Close())
		}
		return conn, nil
	}
	probe, err := dial(context.Background(), "", "")
	if err != nil {
		return nil, err
	}
	_ = probe.Close()
	socket := &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
	return func(ctx context.Context, operation string, input []byte) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://runboard/api/"+operation, bytes.NewReader(input))
		if err != nil {
			return nil, err
		}
		response, err := socket.Do(request)
		if ctx.Err() == nil && err != nil {
			return nil, api.Errorf(api.CodeUnavailable, "Runboard stopped answering. It may have quit.")
		} else if err != nil {
			return nil, ctx.Err()
		}
		defer response.Body.Close()
		return io.ReadAll(response.Body)
	}, nil
}
