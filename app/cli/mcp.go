package cli

import (
	"context"
	"errors"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runboard/app/host"
	"runboard/app/launch"
	"runboard/backend/api"
	"runboard/backend/bridge"
	"runboard/backend/client"
	"runboard/backend/datadir"
	"runboard/backend/gitdir"
	"runboard/backend/loopback"
)

func init() { commands = append(commands, mcpCommand, backgroundCommand) }

func mcpCommand(s *session) *cobra.Command {
	var address string
	command := &cobra.Command{
		Use: "mcp", Short: "Serve MCP on stdio, through the app, which is started if need be", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			locate := func(context.Context, bool) (bridge.Endpoint, error) { return bridge.Endpoint{URL: address}, nil }
			if !command.Flags().Changed("url") {
				app, err := s.bridgedApp()
				if err != nil {
					return err
				}
				locate = app.locate
			} else if !isLoopbackURL(address) {
				return usageError{errors.New("--url takes an address on this machine, as in http://127.0.0.1:8765/mcp")}
			}
			bridge.Serve(s.ctx, os.Stdin, os.Stdout, locate)
			return nil
		},
	}
	command.Flags().StringVar(&address, "url", "", "bridge to this loopback `address`, and start nothing")
	_ = command.Flags().MarkHidden("url")
	return command
}

func isLoopbackURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Scheme == "http" && loopback.IsHost(parsed.Hostname())
}

// backgroundCommand is serve for when an agent is the cause: it opens no project,
// whatever folder it starts in, and makes no browser key.
func backgroundCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "serve-background", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if _, err := s.claim(host.Options{Mode: host.Service}); s.opened == nil {
				return err
			}
			s.serveUntilQuit()
			return nil
		},
	}
}

// bridgedApp is the app behind a bridge.
type bridgedApp struct {
	data datadir.Dir
	// plainFolder is a --project that is in no repository.
	plainFolder string
	windowTried time.Time
}

func (s *session) bridgedApp() (app bridgedApp, err error) {
	if app.data, err = datadir.Find(); err != nil || s.projectFlag == "" {
		return app, err
	}
	root, err := s.root()
	if err != nil {
		return app, err
	}
	if _, inRepository := gitdir.FindRoot(root); !inRepository {
		app.plainFolder = root
	}
	// The server takes a caller's project from its working directory.
	return app, os.Chdir(s.projectFlag)
}

func (a *bridgedApp) locate(ctx context.Context, start bool) (bridge.Endpoint, error) {
	status, err := a.status(ctx)
	if err != nil && start && ctx.Err() == nil {
		status, err = a.start(ctx)
	}
	switch {
	case err != nil:
	case status.ListenError != "":
		err = api.Errorf(api.CodeUnavailable, "Runboard takes no agents. %s Ask the owner to choose another in Settings.", status.ListenError)
	case a.plainFolder != "" && !slices.Contains(status.Projects, a.plainFolder):
		// The server would give a caller in no repository the only open project, which is not the one named.
		err = api.Errorf(api.CodeNotFound, "%s is not open in Runboard. Ask the owner to open it (`runboard open`).", a.plainFolder)
	}
	return bridge.Endpoint{URL: status.URL, Instance: status.PID}, err
}

func (a *bridgedApp) status(ctx context.Context) (status api.Status, err error) {
	app, err := client.Dial(a.data)
	if err != nil {
		return status, err
	}
	return runningStatus(ctx, app)
}

func (a *bridgedApp) start(ctx context.Context) (status api.Status, err error) {
	dropAgentVariables()
	started := false
	// A window can fail just after the app has begun to answer. The next start then does without.
	if desktop := launch.Desktop(); desktop != "" && launch.HasDisplay() && time.Since(a.windowTried) > 15*time.Second {
		a.windowTried = time.Now()
		_, err = launch.App(ctx, a.data, desktop, "--hidden")
		started = err == nil
	}
	if !started {
		if _, err = launch.App(ctx, a.data, launch.CommandLine(), "serve-background"); err != nil {
			return status, api.Errorf(api.CodeUnavailable, "Runboard did not start. Ask the owner to run `runboard doctor`, or to read %s.", a.data.Path("runboard.log"))
		}
	}
	// What answered first may be a command that the new app is waiting for.
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if status, err = a.status(ctx); err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return status, err
		}
	}
}

var desktopVariable = regexp.MustCompile(`^(HOME|USER|LOGNAME|SHELL|PATH|LANG|LC_\w+|TZ|TMPDIR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|RUNBOARD_HOME)$`)

// dropAgentVariables leaves what a start from an icon would have, so that one agent's
// keys do not reach every later run. Windows has no login shell to bring the rest back.
func dropAgentVariables() {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); runtime.GOOS != "windows" && !desktopVariable.MatchString(name) {
			_ = os.Unsetenv(name)
		}
	}
}
