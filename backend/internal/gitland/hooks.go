package gitland

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"runboard/backend/internal/gitrun"
)

// Hooks are the owner's, as their own checkout has them. A card's edit to a hook thus takes effect only once it has landed.
type Hooks struct {
	repository Repository
	Dir        string
}

// Hooks finds the folder of the owner's hooks.
func (r Repository) Hooks(ctx context.Context) (Hooks, error) {
	g := r.git(ctx, r.Root)
	// At a lower level, git would name the folder by which hooks are turned off.
	g.Git.Allow = gitrun.OwnersHooks
	return Hooks{r, g.Run("rev-parse", "--path-format=absolute", "--git-path", "hooks")}, g.Err()
}

// Has reports whether git would run a hook of this name.
func (h Hooks) Has(name string) bool {
	info, err := os.Stat(filepath.Join(h.Dir, name))
	return err == nil && !info.IsDir() && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

// Run runs a hook in a checkout, with all the owner's rights, and gives the start of its output.
func (h Hooks) Run(ctx context.Context, dir, name string, args ...string) (output string, passed bool, err error) {
	runner := h.repository.git(ctx, dir).Git
	runner.Allow, runner.HooksDir = gitrun.OwnersHooks, h.Dir
	runner.Env = slices.Concat(runner.Env, []string{"GIT_EDITOR=:"})
	result, err := runner.Run(ctx, slices.Concat([]string{"hook", "run", name, "--"}, args)...)
	return result.Complaint, result.Code == 0, err
}

// DataDir gives a checkout's own git folder.
func (r Repository) DataDir(ctx context.Context, dir string) (string, error) {
	g := r.git(ctx, dir)
	return g.dataDir(), g.Err()
}
