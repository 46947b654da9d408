package landing

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"runboard/backend/api"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/gitland"
)

// runHooks runs the owner's commit hooks in the stage, where all that the card changes is staged.
// As in a commit of their own, the hooks may refuse, stage other contents, or rewrite the message.
func (a *attempt) runHooks(shape *gitland.Shape) error {
	hooks, err := a.git().Hooks(a.ctx)
	if err != nil {
		return err
	}
	names := slices.DeleteFunc([]string{"pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg"}, func(name string) bool {
		return !hooks.Has(name) || name == "pre-merge-commit" && !a.makesMergeCommit()
	})
	if len(names) == 0 {
		return nil
	}
	if err := a.install(a.work.Base, shape.Tree); err != nil {
		return err
	}
	dataDir, err := a.git().DataDir(a.ctx, a.stage)
	if err != nil {
		return err
	}
	messageFile := filepath.Join(dataDir, "COMMIT_EDITMSG")
	if err := writeNewFile(messageFile, shape.Message+"\n"); err != nil {
		return err
	}
	arguments := map[string][]string{"prepare-commit-msg": {messageFile, "message"}, "commit-msg": {messageFile}}
	for _, name := range names {
		if err := a.runHook(hooks, name, arguments[name]); err != nil {
			return err
		}
	}
	shape.Message, err = readPlainFile(messageFile)
	if err == nil && strings.TrimSpace(shape.Message) == "" {
		err = gitland.Refuse(api.FaultOther, nil, "A commit hook left the message empty.")
	}
	if err == nil {
		shape.Tree, err = a.git().Staged(a.ctx, a.stage)
	}
	if err != nil {
		return err
	}
	return a.load(a.work.Base, shape.Tree)
}

// runHook confines a hook where the sandbox is on, since hooks commonly run the project's own scripts, which the card may have changed.
func (a *attempt) runHook(hooks gitland.Hooks, name string, args []string) error {
	confined, err := a.Worktrees.Confined(a.project)
	if err != nil {
		return err
	}
	// No edit to the card's files can mend its message.
	fault := api.FaultHook
	if len(args) > 0 {
		fault = api.FaultOther
	}
	what := "The " + name + " hook"
	if confined {
		var words []string
		for _, word := range slices.Concat([]string{filepath.Join(hooks.Dir, name)}, args) {
			words = append(words, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
		}
		return a.run(judge.Call{Kind: api.CallCommand, Command: strings.Join(words, " ")}, fault, what)
	}
	output, passed, err := hooks.Run(a.ctx, a.stage, name, args...)
	if err != nil || passed {
		return err
	}
	return &gitland.Refusal{LandingFailure: api.LandingFailure{Fault: fault, Reason: what + " failed on the merged tree.", Log: ansi.Strip(output)}}
}

// A confined run can write to the stage's git folder. So these two follow no link that it may have left there.

func writeNewFile(path, text string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func readPlainFile(path string) (string, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", api.Errorf(api.CodeRefused, "%s is not a plain file.", path)
	}
	file, err := os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 2*maxMessage))
	return string(text), err
}
