// Package cli is the command line. Each command talks to the running app, or
// opens the data itself when that is enough. Exit 0 is success, 1 a refusal or
// failure, and 2 wrong usage.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"runboard/app/host"
	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/core/workspace"
	"runboard/backend/datadir"
)

// commands holds the constructors of the top-level commands. Each file adds its own in init.
var commands []func(*session) *cobra.Command

// exitCode ends a command that has said all there is to say.
type exitCode int

func (code exitCode) Error() string { return fmt.Sprintf("exit %d", int(code)) }

// usageError is wrong usage that only a command's body can see.
type usageError struct{ error }

// session is one invocation.
type session struct {
	ctx         context.Context
	projectFlag string
	json        bool
	// began tells a command's failure from cobra's complaints about usage.
	began  bool
	opened *host.Host
}

// Main runs a command line and gives its exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	s := &session{ctx: ctx}
	root := &cobra.Command{
		Use: "runboard", Short: "A kanban board for a repository, and the gate through which its commands run",
		Version: api.Version, SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			s.began = err == nil
			return err
		},
	}
	root.SetVersionTemplate("runboard {{.Version}}\n")
	root.PersistentFlags().StringVar(&s.projectFlag, "project", "", "the project's `folder` (default: the nearest one upward with .agent/ or .git)")
	root.PersistentFlags().BoolVar(&s.json, "json", false, "print data as JSON")
	_ = root.MarkPersistentFlagDirname("project")
	for _, build := range commands {
		root.AddCommand(build(s))
	}
	groupCommands(root)
	root.SetArgs(args)
	command, err := root.ExecuteC()
	s.release()

	code, isCode := errors.AsType[exitCode](err)
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case isCode:
		return int(code)
	case isUsage || !s.began:
		say("runboard: %v\nSee `%s --help`.", err, command.CommandPath())
		return 2
	}
	say("runboard: %v", err)
	return 1
}

// app reaches the running app, or else opens the data for this command alone.
func (s *session) app() (client.Client, error) { return s.claim(host.Options{Mode: host.Passive}) }

func (s *session) claim(options host.Options) (app client.Client, err error) {
	if s.opened != nil {
		return s.opened.CommandLine(), nil
	}
	if options.Dir, err = datadir.Find(); err != nil {
		return nil, err
	}
	if app, s.opened, err = host.Claim(s.ctx, options); s.opened == nil {
		return app, err
	}
	if folder := s.opened.DB.SetAside; folder != "" {
		say("runboard: %s", host.DamageMessage(folder))
	}
	return s.opened.CommandLine(), nil
}

// release lets go of the data, as a command must before it waits for a person.
func (s *session) release() {
	if s.opened != nil {
		s.opened.Close()
		s.opened = nil
	}
}

// call performs one operation.
func call[In, Out any](s *session, op api.Op[In, Out], input In) (output Out, err error) {
	app, err := s.app()
	if err != nil {
		return output, err
	}
	return client.Call(s.ctx, app, op, input)
}

// dir is the folder that the command is about: --project, or the working directory.
func (s *session) dir() (string, error) { return filepath.Abs(workspace.ExpandHome(s.projectFlag)) }

// root is the root of the command's project, open or not.
func (s *session) root() (string, error) {
	dir, err := s.dir()
	if err != nil {
		return "", err
	}
	return workspace.RootOf(dir)
}

// openProject opens the command's project in the app, unless it is open, and gives its root.
func (s *session) openProject() (string, error) {
	root, err := s.root()
	if err != nil {
		return "", err
	}
	project, err := call(s, api.OpenProject, api.ProjectRef{Project: root})
	return project.Root, err
}
