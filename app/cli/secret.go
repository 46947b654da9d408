package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"runboard/backend/api"
	"runboard/backend/secrets"
)

func init() { commands = append(commands, secretCommand) }

func secretCommand(s *session) *cobra.Command {
	group := &cobra.Command{
		Use: "secret", Short: "Keep values for ${NAME} in the keychain", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usageError{errors.New("say set, list or delete")} },
	}
	var thisProject bool
	set := &cobra.Command{
		Use: "set NAME", Short: "Store a secret, reading its value from stdin", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return setSecret(s, args[0], thisProject) },
	}
	set.Flags().BoolVar(&thisProject, "this-project", false, "store it for this project alone, not for all")
	group.AddCommand(set, &cobra.Command{
		Use: "list", Short: "List the names of the secrets", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return listSecrets(s) },
	}, &cobra.Command{
		Use: "delete NAME", Short: "Delete this project's secret of that name, or else the one for all projects", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return deleteSecret(s, args[0]) },
	})
	return group
}

func setSecret(s *session, name string, thisProject bool) (err error) {
	if strings.Contains(name, "=") {
		return usageError{errors.New("give the name alone; the value is read from stdin, so that it stays out of your shell's history")}
	}
	input := api.SetSecretInput{Name: name}
	if thisProject {
		if input.Project, err = s.root(); err != nil {
			return err
		}
	}
	if input.Value, err = readSecret(s, name); err != nil {
		return err
	}
	if _, err := call(s, api.SetSecret, input); err != nil {
		return err
	}
	show("Stored %s in the keychain.", name)
	if secrets.Weak(input.Value) {
		say("The value is short or a plain word, so it is not masked in output. Choose a stronger one if it protects anything.")
	}
	if own, err := ownSecret(s, name); !thisProject && err == nil && own.Project != "" {
		say("This project has its own %s, which wins here. Replace that with --this-project.", name)
	}
	return nil
}

// readSecret does not echo at a terminal, and drops the line end that a pipe brings.
func readSecret(s *session, name string) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, secrets.MaxValueBytes+3)) }
	stdin := int(os.Stdin.Fd())
	if state, err := term.GetState(stdin); err == nil {
		defer func() { _ = term.Restore(stdin, state) }()
		defer fmt.Fprintln(os.Stderr)
		fmt.Fprintf(os.Stderr, "Value of %s: ", visible(name))
		read = func() ([]byte, error) { return term.ReadPassword(stdin) }
	}
	var value []byte
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimRight(string(value), "\r\n"), err
	case <-s.ctx.Done():
		return "", errors.New("Nothing was stored.")
	}
}

func secretsHere(s *session) ([]api.Secret, error) {
	root, err := s.root()
	if err != nil {
		return nil, err
	}
	return call(s, api.ListSecrets, api.ProjectRef{Project: root})
}

// ownSecret names this project's secret if it has one, and else the one for all projects.
func ownSecret(s *session, name string) (api.SecretRef, error) {
	all, err := secretsHere(s)
	if at := slices.IndexFunc(all, func(secret api.Secret) bool { return secret.Name == name && secret.Project != "" }); at >= 0 {
		return api.SecretRef{Project: all[at].Project, Name: name}, nil
	}
	return api.SecretRef{Name: name}, err
}

func listSecrets(s *session) error {
	all, err := secretsHere(s)
	switch {
	case err != nil:
		return err
	case s.json:
		return printJSON(all)
	case len(all) == 0:
		show("No secrets yet. Store one with `runboard secret set NAME`.")
		return nil
	}
	var rows [][]string
	for _, secret := range all {
		scope := "all projects"
		if secret.Project != "" {
			scope = "this project"
		}
		rows = append(rows, []string{secret.Name, scope, strings.Join(secret.UsedBy, ", ")})
	}
	return printTable([]string{"NAME", "FOR", "USED BY"}, rows)
}

func deleteSecret(s *session, name string) error {
	secret, err := ownSecret(s, name)
	if err == nil {
		_, err = call(s, api.DeleteSecret, secret)
	}
	if err == nil {
		show("Deleted %s.", name)
	}
	return err
}
