// Package httpd is the owner's two HTTP doors: the private socket that commands
// use, and the browser page with its own port and credential.
package httpd

import (
	"fmt"
	"io"
	"net/http"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/loopback"
	"runboard/backend/peer"
	"runboard/backend/proc"
	"runboard/backend/rpc"
)

// A pasted config may be as large as a config file.
const maxInput = 65 << 20

var statusOf = map[api.Code]int{
	"": http.StatusOK, api.CodeInvalid: http.StatusBadRequest, api.CodeNotFound: http.StatusNotFound,
	api.CodeConflict: http.StatusConflict, api.CodeRefused: http.StatusForbidden, api.CodeLimit: http.StatusRequestEntityTooLarge,
	api.CodeUnavailable: http.StatusServiceUnavailable, api.CodeInternal: http.StatusInternalServerError,
}

// Operations serves POST /api/<operation> and the stream at GET /api/events.
type Operations struct {
	Router     *rpc.Router
	Bus        *events.Bus
	Supervisor *proc.Supervisor
}

// Socket is the handler for the owner's socket.
func (o Operations) Socket() http.Handler {
	operations := o.handler(func(caller *peer.Peer) rpc.Actor {
		return rpc.Actor{Who: CommandLineActor(caller.PID()), Descent: func() (string, bool) {
			label, descended := o.Supervisor.Owns(caller.PID())
			// Nothing can be learned of a caller that sent its request and exited.
			if !descended && !peer.Alive(caller.PID()) {
				return "or cannot be identified", true
			}
			return label, descended
		}}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !loopback.Peer(r.Context()).SameUser() {
			fail(w, http.StatusForbidden, api.Errorf(api.CodeRefused, "Only the user who runs Runboard may use its socket."))
			return
		}
		operations.ServeHTTP(w, r)
	})
}

func (o Operations) handler(actorOf func(*peer.Peer) rpc.Actor) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/events", o.stream)
	mux.HandleFunc("POST /api/{operation}", func(w http.ResponseWriter, r *http.Request) {
		input, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxInput))
		if err != nil {
			fail(w, http.StatusRequestEntityTooLarge, api.Errorf(api.CodeLimit, "The input is over the limit of 64 MiB."))
			return
		}
		reply, code := o.Router.Serve(r.Context(), actorOf(loopback.Peer(r.Context())), r.PathValue("operation"), input)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(statusOf[code])
		_, _ = w.Write(reply)
	})
	return mux
}

func (o Operations) stream(w http.ResponseWriter, r *http.Request) {
	reader := o.Bus.Subscribe()
	defer reader.Close()
	w.Header().Set("Content-Type", "text/event-stream")
	_ = reader.Pump(r.Context(), func(batch []byte) error {
		if _, err := fmt.Fprintf(w, "data: %s\n\n", batch); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	})
}

func fail(w http.ResponseWriter, status int, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(rpc.Failure(err))
}
