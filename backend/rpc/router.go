// Package rpc maps the operations of package api to their handlers, so that the
// window, the browser page and the command line reach the very same code.
package rpc

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"

	"runboard/backend/api"
)

// Actor is who called an operation.
type Actor struct {
	// Name stands in for an unset Who: the caller is then the owner, and goes into the history under these words.
	Name string
	// Descent, if set, reports the run or agent that the caller descends from.
	// It is asked only for operations that are the owner's alone.
	Descent func() (label string, descended bool)
	// Who is the caller as the core sees them.
	Who api.Actor
}

type actorKey struct{}

// Who is the caller of the current operation.
func Who(ctx context.Context) api.Actor {
	who, _ := ctx.Value(actorKey{}).(api.Actor)
	return who
}

// By is Who, worded for a record.
func By(ctx context.Context) string { return Who(ctx).String() }

type route struct {
	ownerOnly bool
	serve     func(context.Context, []byte) (any, error)
}

// Router holds the handlers. Register them all before the first call.
type Router struct{ routes map[string]route }

// NewRouter makes an empty Router.
func NewRouter() *Router { return &Router{routes: map[string]route{}} }

// Handle registers the handler of an operation.
func Handle[In, Out any](r *Router, op api.Op[In, Out], handler func(context.Context, In) (Out, error)) {
	r.routes[op.Name] = route{op.OwnerOnly, func(ctx context.Context, body []byte) (any, error) {
		var input In
		if err := api.Unmarshal(body, &input); err != nil {
			return nil, api.Errorf(api.CodeInvalid, "The input of %s is not valid: %v.", op.Name, err)
		}
		return handler(ctx, input)
	}}
}

// HandleVoid registers an operation that answers nothing.
func HandleVoid[In any](r *Router, op api.Op[In, api.None], handler func(context.Context, In) error) {
	Handle(r, op, func(ctx context.Context, input In) (api.None, error) { return api.None{}, handler(ctx, input) })
}

// Has reports whether an operation has a handler.
func (r *Router) Has(name string) bool {
	_, ok := r.routes[name]
	return ok
}

// Serve runs an operation and gives its reply, {"result": …} or {"error": …},
// together with the error's code, if any.
func (r *Router) Serve(ctx context.Context, actor Actor, name string, input []byte) ([]byte, api.Code) {
	result, err := r.call(ctx, actor, name, input)
	if err == nil {
		var reply []byte
		if reply, err = api.Marshal(map[string]any{"result": result}); err == nil {
			return reply, ""
		}
	}
	return Failure(err), api.AsError(err).Code
}

// Failure is the reply for an error.
func Failure(err error) []byte {
	reply, _ := api.Marshal(map[string]any{"error": api.AsError(err)})
	return reply
}

func (r *Router) call(ctx context.Context, actor Actor, name string, input []byte) (result any, err error) {
	route, ok := r.routes[name]
	if !ok {
		return nil, api.Errorf(api.CodeNotFound, "Runboard %s has no operation %q.", api.Version, name)
	}
	if route.ownerOnly && actor.Descent != nil {
		if label, descended := actor.Descent(); descended {
			return nil, api.Errorf(api.CodeRefused,
				"Only the owner can do this, and this process was started by Runboard (%s). The owner can do it in the app or in a terminal of their own.", label)
		}
	}
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("operation panicked", "operation", name, "panic", fault, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s failed unexpectedly: %v", name, fault)
		}
	}()
	return route.serve(context.WithValue(ctx, actorKey{}, cmp.Or(actor.Who, api.Actor{Kind: api.ActorOwner, Name: actor.Name})), input)
}
