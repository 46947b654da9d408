package hub

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"runboard/backend/api"
	"runboard/backend/policy"
	"runboard/backend/proc"
	"runboard/backend/textfile"
)

// exitGrace is how long a server has to leave by itself once its input is closed.
const exitGrace = time.Second

// basicVariables are all that a server gets beyond what its entry names.
var basicVariables = strings.Fields(`HOME LOGNAME PATH SHELL TERM USER LANG LC_ALL LC_CTYPE TMPDIR TZ
	APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE`)

func (c *connection) openStdio(target Target) error {
	spec, err := processOf(target)
	if err != nil {
		return err
	}
	messages, feed := io.Pipe()
	thisLife := &tail{}
	output := io.MultiWriter(c.server.output, thisLife)
	banners, stderr := c.server.hub.Masker.Writer(output), c.server.hub.Masker.Writer(output)
	lines := &lineSorter{messages: feed, banners: banners, tooLong: func() { c.fail(errTooLarge) }}
	spec.Label, spec.Stdin, spec.Stdout, spec.Stderr = "MCP server "+c.server.name, true, lines, stderr
	process, err := c.server.hub.Supervisor.Start(spec)
	if err != nil {
		return fault(api.RemedyEdit, fmt.Sprintf("%s cannot be started: %v.", spec.Argv[0], err), "Check the command, and that its file may be executed.")
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		<-process.Done()
		// The reader takes this empty line only once it has delivered the last answer.
		_, _ = lines.Write([]byte("\n"))
		_, _ = feed.Write([]byte("\n"))
		_, _ = banners.Close(), stderr.Close()
		c.fail(exited(process.ExitCode(), thisLife.lastLines(3)))
		_ = feed.Close()
	}()
	c.cleanups = append(c.cleanups, func() {
		_ = process.Stdin.Close()
		_ = feed.Close()
		waitFor(process.Done(), exitGrace)
		process.Stop()
		<-ended
	})
	return c.handshake(transport.NewIO(messages, newOutbox(c.ctx, process.Stdin), nil), func(error) bool { return false })
}

func exited(code int, lastWords string) *Fault {
	message := fmt.Sprintf("The server exited with status %d.", code)
	if lastWords != "" {
		message += " It last printed: " + lastWords
	}
	return fault(api.RemedyEdit, message, "Read its stderr for the cause, then correct the entry or reconnect.")
}

func processOf(target Target) (proc.Spec, error) {
	dir := target.Spec.Cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(target.Root, dir)
	}
	if !textfile.IsFolder(dir) {
		return proc.Spec{}, fault(api.RemedyEdit, fmt.Sprintf("Its working folder %s does not exist.", dir), "Correct cwd, or create the folder.")
	}
	env := environment(target.LoginEnv, target.Spec, func(name string) bool { return slices.Contains(basicVariables, name) })
	whole := []string{target.Spec.Command}
	for _, words := range [][]string{whole, target.Words} {
		// An entry that sets its own PATH often still means a program on the owner's.
		for _, scope := range []policy.Scope{{Root: dir, Env: env}, {Root: target.Root, Env: target.LoginEnv}} {
			if len(words) == 0 {
				continue
			}
			if path := policy.LookPath(words[0], scope); path != "" {
				return proc.Spec{Path: path, Argv: slices.Concat(words, target.Spec.Args), Dir: dir, Env: env}, nil
			}
		}
	}
	return proc.Spec{}, fault(api.RemedyEdit, fmt.Sprintf("The program %q was not found.", cmp.Or(slices.Concat(target.Words, whole)...)),
		"Install it, or give the entry its full path.")
}

// environment is the part of login that keep wants, with the entry's own variables over it.
func environment(login []string, spec api.ServerSpec, keep func(name string) bool) []string {
	key := func(name string) string {
		if runtime.GOOS == "windows" {
			return strings.ToUpper(name)
		}
		return name
	}
	env := map[string]string{}
	for _, pair := range login {
		if name, _, _ := strings.Cut(pair, "="); keep(key(name)) {
			env[key(name)] = pair
		}
	}
	for name, value := range spec.Env {
		env[key(name)] = name + "=" + value
	}
	for _, name := range spec.UnsetEnv {
		delete(env, key(name))
	}
	return slices.Sorted(maps.Values(env))
}

// lineSorter parts a server's stdout into messages and everything else.
type lineSorter struct {
	messages, banners io.Writer
	tooLong           func()
	line              []byte
}

// Write never fails, so that a server is never blocked or killed by its own output.
func (s *lineSorter) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		if s.line = append(s.line, piece...); len(s.line) > maxMessageBytes {
			s.line = nil
			s.tooLong()
		} else if piece[len(piece)-1] == '\n' {
			text := bytes.TrimLeft(s.line, "\ufeff \t\r\n")
			if bytes.HasPrefix(text, []byte("{")) && bytes.Contains(text, []byte(`"jsonrpc"`)) {
				_, _ = s.messages.Write(text)
			} else if len(text) > 0 {
				_, _ = s.banners.Write(s.line)
			}
			s.line = nil
		}
	}
	return len(chunk), nil
}
