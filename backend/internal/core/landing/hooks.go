package landing

import (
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
	dataDir, err := a.git().DataDir(a.ctx, a.stage.Dir)
	if err != nil {
		return err
	}
	messageFile := filepath.Join(dataDir, "COMMIT_EDITMSG")
	if err := gitland.WriteNewFile(messageFile, shape.Message+"\n"); err != nil {
		return err
	}
	arguments := map[string][]string{"prepare-commit-msg": {messageFile, "message"}, "commit-msg": {messageFile}}
	for _, name := range names {
		if err := a.runHook(hooks, name, arguments[name]); err != nil {
			return err
		}
	}
	shape.Message, err = gitland.ReadPlainFile(messageFile)
	if err == nil && strings.TrimSpace(shape.Message) == "" {
		err = gitland.Refuse(api.FaultOther, nil, "A commit hook left the message empty.")
	}
	if err == nil {
		shape.Tree, err = a.git().Staged(a.ctx, a.stage.Dir)
	}
	if err != nil {
		return err
	}
	return a.stage.Load(a.ctx, a.work.Base, shape.Tree)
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
	output, passed, err := hooks.Run(a.ctx, a.stage.Dir, name, args...)
	if err != nil || passed {
		return err
	}
	return &gitland.Refusal{LandingFailure: api.LandingFailure{Fault: fault, Reason: what + " failed on the merged tree.", Log: ansi.Strip(output)}}
}
