package gitland

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/discover"
	"runboard/backend/trust"
)

// MakeStage makes a worktree on no branch, in which merged trees are checked. It replaces whatever is at dir.
func (r Repository) MakeStage(ctx context.Context, dir, commit string) error {
	g := r.git(ctx, r.Root)
	g.Fail(os.RemoveAll(dir))
	// Forcing it twice takes over the record of an earlier stage, even of one that a crash left half made.
	g.Run("worktree", "add", "--force", "--force", "--detach", "--no-checkout", dir, commit)
	return g.Err()
}

// LoadStage puts the stage at the commit head, with the files of tree staged on top. Ignored files
// stay, which keeps dependencies and build caches warm. Submodules' commits may come from the worktree in cardDir.
//
// It gives a hash of the files that say which dependencies the tree needs.
func (r Repository) LoadStage(ctx context.Context, dir, head, tree, cardDir string) (dependencies string, err error) {
	g := r.git(ctx, dir)
	g.reset(head, tree)
	files := g.treeEntries(tree)
	g.resetSubmodules(files, []string{cardDir, r.Root})
	var manifests []string
	for _, file := range files {
		if file.after.isSubmodule() || NamesDependencies(file.path) {
			manifests = append(manifests, file.path, file.after.id)
		}
	}
	return trust.Hash(manifests...), g.Err()
}

// NamesDependencies reports a file whose change calls for installing again. A change of what is ignored
// does too, since it can let the stage's cleaning take installed files.
func NamesDependencies(file string) bool {
	return discover.NamesPackages(file) || slices.Contains([]string{"go.mod", "go.sum", "Cargo.toml", "Gemfile", "composer.json", ".gitignore"}, path.Base(file))
}

func (g git) reset(head, tree string) {
	dataDir := g.dataDir()
	if g.Failed() {
		return
	}
	// Nobody else works here, so a lock is left from a crash. The checks need every file, so the owner's sparse patterns go too.
	for _, name := range []string{"index.lock", "HEAD.lock", "info/sparse-checkout"} {
		g.Fail(os.RemoveAll(filepath.Join(dataDir, name)))
	}
	g.Run("update-ref", "--no-deref", "HEAD", head)
	g.Run("read-tree", "--reset", "-u", "--no-recurse-submodules", tree)
	g.Run("clean", "-ffdq")
}

// PointStage puts the stage at a commit that has just the files that it holds.
func (r Repository) PointStage(ctx context.Context, dir, commit string) error {
	g := r.git(ctx, dir)
	g.Run("update-ref", "--no-deref", "HEAD", commit)
	return g.Err()
}

// Staged gives the git tree of what is staged in a checkout.
func (r Repository) Staged(ctx context.Context, dir string) (string, error) {
	g := r.git(ctx, dir)
	return g.Run("write-tree"), g.Err()
}

// maxPlainFile is how much ReadPlainFile reads.
const maxPlainFile = 128 << 10

// WriteNewFile writes a file in a stage's git folder. A confined run can write there too, so it follows no link.
func WriteNewFile(path, text string) error {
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

// ReadPlainFile reads the start of such a file, and refuses a link.
func ReadPlainFile(path string) (string, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", api.Errorf(api.CodeRefused, "%s is not a plain file.", path)
	}
	file, err := os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxPlainFile))
	return string(text), err
}
