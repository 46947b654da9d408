package connect

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"runboard/backend/api"
	"runboard/backend/internal/hooks"
)

// Hook is one run of `runboard hook`, the program that a connected agent calls.
type Hook struct {
	Agent string
	// Program is this program, and Data the data folder.
	Program, Data string
	// Report tells the running app what the agent is doing.
	Report func(api.AgentReport) (api.TerminalAgent, error)

	// The rest serves agents whose hooks cannot simply rewrite a line. Relay and Collect name the folder
	// through which Codex gets a line's result. Shell is set when Args holds a script of Gemini CLI's.
	Relay, Collect string
	Shell          bool
	Args           []string
}

// Run serves the hook on the process's own streams, and gives its exit code.
func (h Hook) Run() (int, error) {
	if hooks.Title(h.Agent) == "" {
		return 0, api.Errorf(api.CodeInvalid, "There is no hook for %q. Choose one of claude, codex, gemini, opencode.", h.Agent)
	}
	route := hooks.Route{Program: filepath.ToSlash(h.Program), Data: filepath.ToSlash(h.Data)}
	call := hooks.Call{Route: route, Agent: h.Agent, Getenv: os.Getenv, Report: h.Report}
	switch {
	case h.Collect != "":
		return hooks.Collect(h.Collect, os.Stdout, os.Stderr), nil
	case h.Relay != "":
		return 0, route.Relay(h.Relay, h.Args)
	case h.Shell && len(h.Args) == 1:
		dir, err := os.Getwd()
		if err != nil {
			return 0, err
		}
		line, err := call.RewriteScript(dir, h.Args[0])
		if err == nil {
			_, err = fmt.Print(line)
		}
		return 0, err
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return 0, err
	}
	answer, err := call.Answer(input)
	if err == nil {
		_, err = os.Stdout.Write(answer)
	}
	return 0, err
}
