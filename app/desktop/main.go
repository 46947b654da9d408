// Package desktop is the window: a door onto the same operations as the browser
// page and the command line. Closing the window hides it, and the app serves on.
package desktop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"runboard/app/host"
	"runboard/app/launch"
	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/datadir"
)

type arguments struct {
	project, listen string
	hidden          bool
}

// Main runs the program and gives its exit code.
func Main(args []string) int {
	prepareToolkit()
	var given arguments
	code := 0
	command := &cobra.Command{
		Use: "runboard-desktop [DIR]", Short: "Runboard's window", Version: api.Version, Args: cobra.MaximumNArgs(1),
		Run: func(_ *cobra.Command, args []string) {
			if len(args) > 0 {
				given.project = args[0]
			}
			code = exitCode(start(given))
		},
	}
	cobra.MousetrapHelpText = "" // It is meant to be started from an icon.
	command.SetVersionTemplate("runboard-desktop {{.Version}}\n")
	command.Flags().StringVar(&given.project, "project", "", "a `folder` to open")
	command.Flags().StringVar(&given.listen, "listen", "", "the exec server's `address` (default 127.0.0.1:8765, or the one chosen in Settings)")
	command.Flags().BoolVar(&given.hidden, "hidden", false, "start with the window closed")
	command.SetArgs(args)
	if command.Execute() != nil {
		return 2
	}
	return code
}

func exitCode(err error) int {
	if err != nil {
		fmt.Fprintln(os.Stderr, "runboard:", err)
		return 1
	}
	return 0
}

func start(given arguments) (err error) {
	if given.project != "" {
		if given.project, err = filepath.Abs(given.project); err != nil {
			return err
		}
	}
	dir, err := datadir.Find()
	if err != nil {
		return err
	}
	if running, err := client.Dial(dir); err == nil && !launch.HasDisplay() {
		return handOver(running, given)
	} else if !launch.HasDisplay() {
		return api.Errorf(api.CodeUnavailable, "There is no display for a window. Run `runboard serve` and use a browser.")
	}
	w := newWindow(given.hidden)
	running, app, err := host.Claim(context.Background(), host.Options{Dir: dir, Mode: host.Service, Listen: given.listen, ShowWindow: w.show})
	if err != nil {
		showFailure(err)
		return err
	}
	if running != nil {
		return handOver(running, given)
	}
	defer app.Close()
	if given.project != "" {
		project, err := app.Workspace.Open(given.project)
		if err != nil {
			app.Workspace.Notify(api.Notice{Message: err.Error()})
		} else {
			w.firstProject = project.Root
		}
	}
	w.app = app
	return w.run()
}

// handOver gives the project to the app that is running, and shows that one.
func handOver(running client.Client, given arguments) error {
	if given.hidden {
		return nil
	}
	shown, err := client.Call(context.Background(), running, api.Show, api.ShowInput{Project: given.project})
	if err != nil || shown.Window {
		return err
	}
	fmt.Println("Runboard is already running without a window.\nBrowser:", shown.BrowserURL)
	// Started from an icon, there is no terminal to read that in.
	if info, err := os.Stdout.Stat(); launch.HasDisplay() && (err != nil || info.Mode()&os.ModeNamedPipe == 0) {
		_ = browser.OpenURL(shown.BrowserURL)
	}
	return nil
}
