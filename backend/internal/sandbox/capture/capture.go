// Package capture asks a program a short question, outside the sandbox.
package capture

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"runboard/backend/proc"
)

const patience = time.Minute

// Output runs a program to its end, and gives what it wrote to stdout, also when it fails.
func Output(ctx context.Context, supervisor *proc.Supervisor, spec proc.Spec) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var output bytes.Buffer
	spec.Label, spec.Stdout = "sandbox", &output
	process, err := supervisor.Start(spec)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, process.Stop)()
	<-process.Done()
	if process.ExitCode() != 0 {
		err = fmt.Errorf("%s exited with %d", spec.Argv[0], process.ExitCode())
	}
	return output.String(), err
}
