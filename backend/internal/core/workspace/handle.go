package workspace

import (
	"context"
	"reflect"

	"runboard/backend/api"
	"runboard/backend/rpc"
)

// Handle registers an operation whose input has a Project field, and gives its handler that open project.
func Handle[In, Out any](w *Workspace, r *rpc.Router, op api.Op[In, Out], handler func(context.Context, *Project, In) (Out, error)) {
	field, ok := reflect.TypeFor[In]().FieldByName("Project")
	if !ok {
		panic(op.Name + " takes no project")
	}
	rpc.Handle(r, op, func(ctx context.Context, input In) (output Out, _ error) {
		project, err := w.Get(reflect.ValueOf(input).FieldByIndex(field.Index).String())
		if err != nil {
			return output, err
		}
		return handler(ctx, project, input)
	})
}
