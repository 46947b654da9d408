package hub

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/proc"
)

const helperLimit = 10 * time.Second

// runHeadersHelper runs the entry's shell command, and reads headers from what it prints.
func (c *connection) runHeadersHelper(target Target) (headers map[string]string, err error) {
	if target.Spec.HeadersHelper == "" {
		return nil, nil
	}
	failed := func(format string, args ...any) error {
		return fault(api.RemedyEdit, "Its headers helper "+fmt.Sprintf(format, args...)+".", "Run the helper in a terminal: it must print one JSON object of strings.")
	}
	argv := []string{"/bin/sh", "-c", target.Spec.HeadersHelper}
	if runtime.GOOS == "windows" {
		argv = []string{"cmd.exe", "/d", "/c", target.Spec.HeadersHelper}
	}
	masker := c.server.hub.Masker
	printed, stderr := &tail{}, masker.Writer(c.server.output)
	defer stderr.Close()
	process, err := c.server.hub.Supervisor.Start(proc.Spec{
		Label: "headers helper of " + c.server.name, Path: argv[0], Argv: argv, Dir: target.Root, Stdout: printed, Stderr: stderr,
		Env: environment(target.LoginEnv, target.Spec, func(string) bool { return true }),
	})
	if err != nil {
		return nil, failed("cannot be started: %v", err)
	}
	select {
	case <-process.Done():
	case <-c.ctx.Done():
		err = c.ctx.Err()
	case <-time.After(helperLimit):
		err = failed("took longer than %s", helperLimit)
	}
	process.Stop()
	<-process.Done()
	switch {
	case err != nil:
		return nil, err
	case process.ExitCode() != 0:
		return nil, failed("exited with status %d", process.ExitCode())
	case json.Unmarshal([]byte(printed.String()), &headers) != nil:
		return nil, failed("printed no JSON object of strings")
	}
	for _, value := range headers {
		masker.Add(value[strings.LastIndexByte(value, ' ')+1:])
	}
	return headers, nil
}
