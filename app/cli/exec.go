package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"runboard/app/launch"
	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/datadir"
	"runboard/backend/peer"
)

func init() { commands = append(commands, execCommand) }

// The exit codes of exec that are not the line's own.
const (
	execTimedOut  exitCode = 124
	execDidNotRun exitCode = 125
	// execStopped is what a shell reports for a program that SIGTERM ended.
	execStopped exitCode = 143
)

// execOptions are the flags of exec that the app does not need to know.
type execOptions struct {
	stdin            bool
	dir, folderFile  string
	keepAliveSeconds float64
	homes            []string
}

func execCommand(s *session) *cobra.Command {
	var in api.ExecInput
	var options execOptions
	command := &cobra.Command{
		Use: "exec [flags] [--] LINE", Short: "Run a line through the gate as an agent's call, as a shell would",
		Long: "Runs a line from the current folder, as an agent's call, and waits for the owner if need be.\n" +
			"It exits with the line's code, 124 on a timeout, and 125 when the line did not run.\n" +
			"One argument is a line of Bash. Several are a program and its arguments.",
		RunE: func(_ *cobra.Command, args []string) error {
			if (len(args) > 0) == (in.Resume != "" || in.Cancel) {
				return usageError{errors.New("exec takes a line, or else --resume or --cancel")}
			}
			// Agents are told to allow the words up to the first --home, so no later one may lead to another Runboard.
			if len(options.homes) > 1 {
				return usageError{errors.New("--home may be given only once")}
			}
			if len(options.homes) == 1 {
				if err := os.Setenv("RUNBOARD_HOME", options.homes[0]); err != nil {
					return err
				}
			}
			in.Line, in.WantFolder = lineOf(args), options.folderFile != ""
			return s.exec(in, options)
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&in.Agent, "agent", "", "the agent's `name`, for the record")
	flags.StringVar(&in.Session, "session", "", "the `id` of the agent's session, which tells two agents of one kind apart")
	flags.StringVar(&in.Card, "card", "", "the card's `id` (default: that of the worktree, or the one that the agent has claimed)")
	flags.StringVar(&in.Reason, "reason", "", "`why`, in a sentence for the owner")
	flags.StringArrayVar(&in.Needs, "needs", nil, "what the line needs beyond the sandbox: a `host`, localhost:PORT, a folder to write, or outside")
	flags.BoolVar(&options.stdin, "stdin", false, "wait for the end of the input, however long it takes, and give it to the line")
	flags.StringVar(&options.dir, "cwd", "", "run from this `folder` (default: the current one)")
	flags.StringVar(&options.folderFile, "last-dir", "", "write the folder in which the line ended to this `file`")
	flags.Float64Var(&in.TimeoutSeconds, "timeout", 0, "stop the line after this many `seconds`, or at the owner's limit")
	flags.Float64Var(&options.keepAliveSeconds, "keep-alive", 0, "say on stderr that it still waits, after each silence of this many `seconds`")
	flags.Float64Var(&in.WaitSeconds, "wait", 0, "after this many `seconds`, leave the call open and say how to collect its result")
	flags.StringVar(&in.Resume, "resume", "", "go on waiting for the `run` that --wait left open")
	flags.StringVar(&in.Ask, "ask", "", "ask the owner even if the line could run, and show them this `reason`")
	flags.StringArrayVar(&options.homes, "home", nil, "the data `folder` (default: RUNBOARD_HOME, or the standard one)")
	flags.BoolVar(&in.Cancel, "cancel", false, "stop or withdraw the open calls of --agent and --session")
	return command
}

func lineOf(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = shellWord(arg)
	}
	return strings.Join(words, " ")
}

func shellWord(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // It fails only for a NUL byte, which no argument holds.
	return quoted
}

func (s *session) exec(in api.ExecInput, options execOptions) error {
	end, err := s.submit(in, options)
	switch {
	case s.ctx.Err() != nil:
		return execStopped
	case errors.Is(err, client.ErrNotRunning) && in.Cancel:
		return nil
	case err != nil:
		say("runboard: %v", err)
		return execDidNotRun
	}
	if end.Message != "" {
		say("runboard: %s", end.Message)
	}
	switch {
	case end.Status.Open():
		resume := []string{launch.CommandLine(), "exec"}
		for _, home := range options.homes {
			resume = append(resume, "--home", home)
		}
		say("runboard: This has not ended: %s. Do not send the line again. To collect its result, run: %s",
			waitingFor(end.ExecStatus), lineOf(append(resume, "--resume", end.RunID)))
		if end.Status == api.StatusRunning {
			return execTimedOut
		}
	case end.Status == api.StatusTimedOut:
		return execTimedOut
	case end.ExitCode != nil:
		if options.folderFile != "" && end.Folder != "" {
			writeFolder(options.folderFile, end.Folder)
		}
		return exitCode(*end.ExitCode)
	case end.began:
		return execStopped
	}
	return execDidNotRun
}

func (s *session) submit(in api.ExecInput, options execOptions) (end execEnd, err error) {
	in.Dir, err = filepath.Abs(options.dir)
	if err != nil {
		return end, fmt.Errorf("The current folder cannot be found: %w", err)
	}
	if s.projectFlag != "" {
		in.Project, err = s.dir()
		if err != nil {
			return end, err
		}
	}
	// An agent's line has its own pipes and here-documents, and its shell's input is not meant for it.
	if in.Line != "" && (in.Agent == "" || options.stdin) {
		input, err := readInput(s.ctx, options.stdin)
		if err != nil {
			return end, err
		}
		in.Line = withInput(in.Line, input)
	}
	conn, err := s.dialForExec(!in.Cancel)
	if err != nil {
		return end, err
	}
	defer conn.Close()
	return relayExec(s.ctx, conn, in, time.Duration(options.keepAliveSeconds*float64(time.Second)))
}

// dialForExec connects to the app's socket, and with mayStart starts the app if none answers.
func (s *session) dialForExec(mayStart bool) (net.Conn, error) {
	data, err := datadir.Find()
	if err != nil {
		return nil, err
	}
	dial := func() (net.Conn, error) {
		conn, err := net.Dial("unix", data.Socket())
		if err != nil {
			return nil, client.ErrNotRunning
		}
		// A socket outside the data folder could have been put there by anyone.
		if data.Socket() != data.Path("owner.sock") && !peer.OfUnix(conn).SameUser() {
			return nil, errors.Join(client.ErrNotRunning, conn.Close())
		}
		return conn, nil
	}
	conn, err := dial()
	if err == nil || !mayStart {
		return conn, err
	}
	// The sandbox hides the socket. The variable is only a claim, so it is a reason to refuse, and never one to run the line here.
	if os.Getenv("RUNBOARD_SANDBOX") != "" {
		return nil, errors.New("This is inside a confined run, which has already passed the gate and cannot reach it again. Run the line itself, without `runboard exec`.")
	}
	app := bridgedApp{data: data}
	if _, err := app.start(s.ctx); err != nil {
		return nil, err
	}
	return dial()
}

// writeFolder replaces only a file that holds a folder's path or nothing, because
// agents may run exec unasked, and the flag must not be a way to overwrite any file.
func writeFolder(path, folder string) {
	if info, err := os.Lstat(path); err == nil {
		var old []byte
		if info.Mode().IsRegular() {
			old, _ = os.ReadFile(path) // A file that cannot be read is not replaced.
		}
		named, err := os.Stat(strings.TrimSuffix(string(old), "\n"))
		if !info.Mode().IsRegular() || info.Size() > 0 && (err != nil || !named.IsDir()) {
			say("runboard: %s is left as it is, since it holds something other than a folder's path.", path)
			return
		}
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return
	}
	if err := os.WriteFile(path, []byte(folder+"\n"), 0o600); err != nil {
		say("runboard: %v", err)
	}
}
