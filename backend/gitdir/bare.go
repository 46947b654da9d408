package gitdir

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
	"runboard/backend/textfile"
)

const maxConfigSize = 1 << 20

var bareSetting = lazyregexp.New(`(?im)^\s*bare\s*=\s*true\s*$`)

// BareRepository gives the bare repository of which root is a worktree, or which root
// holds as .bare. Such a repository has no checkout of its own, and all its worktrees are one project.
func BareRepository(root string) (repository string, ok bool) {
	repository, linked := repositoryOf(root)
	if !linked {
		repository, _ = realPath(root)
		repository = filepath.Join(repository, ".bare")
		// A repository of its own that happens to hold a .bare is not the layout.
		if textfile.IsFolder(filepath.Join(root, ".git")) {
			return "", false
		}
	}
	return repository, isBare(repository)
}

// isBare is false for a repository named .git, whose project is the folder that holds it.
func isBare(repository string) bool {
	return filepath.Base(repository) != ".git" && slices.ContainsFunc([]string{"config", "config.worktree"}, func(name string) bool {
		file, err := textfile.Read(filepath.Join(repository, name), maxConfigSize)
		return err == nil && bareSetting.MatchString(file.Text)
	})
}

// IsWorktreeOf reports whether root is a linked worktree of the repository whose checkout is project.
func IsWorktreeOf(root, project string) bool {
	repository, linked := repositoryOf(root)
	if !linked {
		return false
	}
	if same(filepath.Join(project, ".git"), repository) {
		return true
	}
	projects, bare := BareRepository(project)
	return bare && projects == repository
}

// sibling is a worktree that lies in or beside its bare repository. private is git's folder for it.
type sibling struct{ tree, private string }

func siblingsOf(repository string) (siblings []sibling) {
	records, _ := os.ReadDir(filepath.Join(repository, "worktrees"))
	for _, record := range records {
		private := filepath.Join(repository, "worktrees", record.Name())
		dotGit, _ := pointer(private, "gitdir", "")
		tree := filepath.Dir(dotGit)
		claimed, _ := repositoryOf(tree)
		if claimed == repository && (filepath.Dir(tree) == filepath.Dir(repository) || filepath.Dir(tree) == repository) {
			siblings = append(siblings, sibling{tree, private})
		}
	}
	return siblings
}

// CheckoutFolders gives the folders that hold the owner's own checkouts of a repository, given its real path:
// the one round a .git or a .bare, or else the worktrees in and beside a bare repository.
func CheckoutFolders(repository string) (folders []string) {
	if name := filepath.Base(repository); name == ".git" || name == ".bare" {
		return []string{filepath.Dir(repository)}
	}
	if !isBare(repository) {
		return nil
	}
	for _, worktree := range siblingsOf(repository) {
		folders = append(folders, worktree.tree)
	}
	return folders
}

// leadingWorktree picks the worktree that stands for a bare repository, among those that lie in or
// beside it: the one that is named after the default branch, or else is on it, or else the first by name.
// The name comes before the branch so that switching branches does not move the project.
func leadingWorktree(repository string) string {
	defaultBranch := branchAt(repository)
	var named, onBranch, first string
	for _, worktree := range siblingsOf(repository) {
		switch {
		case filepath.Base(worktree.tree) == defaultBranch:
			named = worktree.tree
		case branchAt(worktree.private) == defaultBranch:
			onBranch = worktree.tree
		default:
			first = cmp.Or(first, worktree.tree)
		}
	}
	return cmp.Or(named, onBranch, first)
}

// branchAt gives the branch that the HEAD in one of git's folders names.
func branchAt(gitDir string) string {
	file, err := textfile.Read(filepath.Join(gitDir, "HEAD"), maxPointerSize)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.TrimSpace(file.Text), "ref: refs/heads/")
}
