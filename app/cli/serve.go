package cli

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"runboard/app/host"
	"runboard/app/launch"
	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/datadir"
	"runboard/backend/gitdir"
)

func init() { commands = append(commands, serveCommand, openCommand, quitCommand) }

func serveCommand(s *session) *cobra.Command {
	var listen, uiListen string
	command := &cobra.Command{
		Use: "serve", Short: "Run the app with no window, and print its browser address", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			project, err := s.projectIfAny()
			if err != nil {
				return err
			}
			app, err := s.claim(host.Options{Mode: host.Service, Listen: listen})
			if err != nil {
				return err
			}
			if s.opened == nil {
				say("Runboard is already running.")
				if listen != "" || uiListen != "" {
					say("It keeps its addresses. To change them, quit it first.")
				}
				return s.showApp(app, project)
			}
			if project != "" {
				if _, err := s.opened.Workspace.Open(project); err != nil {
					return err
				}
			}
			link, err := s.opened.BrowserURL(uiListen)
			if err != nil {
				return err
			}
			for _, open := range s.opened.Workspace.Projects() {
				printProblems(open.Summary().Problems)
			}
			if err := s.printAddresses(s.opened.ExecURL(), link); err != nil {
				return err
			}
			s.serveUntilQuit()
			return nil
		},
	}
	command.Flags().StringVar(&listen, "listen", "", "the exec server's `address` (default 127.0.0.1:8765, or the one chosen in Settings)")
	command.Flags().StringVar(&uiListen, "ui-listen", "", "the browser page's `address` (default: the one it had last time)")
	return command
}

func (s *session) serveUntilQuit() {
	select {
	case <-s.ctx.Done():
	case <-s.opened.Quitting():
	}
}

// projectIfAny is the command's folder, or "" when none was named and the working directory is in no project.
// It is not the project's root, so that the app learns which checkout the owner is in.
func (s *session) projectIfAny() (string, error) {
	if dir, err := s.dir(); err == nil && s.projectFlag == "" {
		if _, inProject := gitdir.FindRoot(dir); !inProject {
			return "", nil
		}
	}
	if _, err := s.root(); err != nil {
		return "", err
	}
	return s.dir()
}

func (s *session) printAddresses(execURL, link string) error {
	page, err := url.Parse(link)
	if err != nil {
		return err
	}
	machine, _ := os.Hostname()
	if me, err := user.Current(); err == nil {
		machine = me.Username + "@" + machine
	}
	tunnel := "ssh -L " + page.Port() + ":" + net.JoinHostPort(page.Hostname(), page.Port()) + " " + machine
	if s.json {
		return printJSON(map[string]string{"url": execURL, "browser_url": link, "ssh": tunnel})
	}
	show("Exec server: %s\nBrowser: %s\nFrom another machine: %s", execURL, link, tunnel)
	return nil
}

// showApp hands a project to the running app, and shows its window or its browser address.
func (s *session) showApp(app client.Client, project string) error {
	status, err := runningStatus(s.ctx, app)
	if err != nil {
		return err
	}
	// A window is of no use to a script, or to someone who came by SSH.
	shown, err := client.Call(s.ctx, app, api.Show, api.ShowInput{Project: project, Browser: s.json || !launch.HasDisplay()})
	if err != nil || shown.Window {
		return err
	}
	return s.printAddresses(status.URL, shown.BrowserURL)
}

// runningStatus fails for a command that only holds the data for a while.
func runningStatus(ctx context.Context, app client.Client) (api.Status, error) {
	status, err := client.Call(ctx, app, api.GetStatus, api.None{})
	if err == nil && !status.Running {
		err = api.Errorf(api.CodeUnavailable, "Runboard cannot start while a `runboard run` has its data. Try again when that has ended.")
	}
	return status, err
}

func openCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "open [DIR]", Short: "Open the window on a project", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				s.projectFlag = args[0]
			}
			project, err := s.projectIfAny()
			if err != nil {
				return err
			}
			dir, err := datadir.Find()
			if err != nil {
				return err
			}
			app, err := client.Dial(dir)
			if err != nil {
				desktop := launch.Desktop()
				if desktop == "" || !launch.HasDisplay() {
					return api.Errorf(api.CodeUnavailable, "There is no window here: it needs runboard-desktop and a display. Run `runboard serve` and use a browser.")
				}
				argv := []string{desktop}
				if project != "" {
					argv = append(argv, project)
				}
				if app, err = launch.App(s.ctx, dir, argv...); err != nil {
					return err
				}
			}
			return s.showApp(app, project)
		},
	}
}

func quitCommand(s *session) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use: "quit", Short: "End the running app", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := call(s, api.Quit, api.QuitInput{Force: force})
			if api.IsCode(err, api.CodeConflict) {
				return api.Errorf(api.CodeConflict, "%v Pass --force to quit all the same.", err)
			}
			return err
		},
	}
	command.Flags().BoolVar(&force, "force", false, "quit even while agents are connected or runs are open")
	return command
}
