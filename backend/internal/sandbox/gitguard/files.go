package gitguard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/textfile"
)

const maxFileSize = 4 << 20

// DataOf gives the folder that holds a working tree's commits, or "" if it has
// none. A repository elsewhere must name the tree too: anyone can write a .git file.
func DataOf(tree string) string {
	top := topOf(tree)
	if top == "" {
		return ""
	}
	gitDir := gitDirOf(top)
	if gitDir == "" || layout.Within(top, gitDir) {
		return gitDir
	}
	if common := commonOf(gitDir); common != "" && filepath.Dir(follow(gitDir, "gitdir", "")) == top {
		return common
	}
	// A submodule's repository names its checkout in its settings.
	text, _ := read(filepath.Join(gitDir, "config"))
	if slices.ContainsFunc(valuesOf(text, "core.worktree"), func(path string) bool { return layout.Real(from(gitDir, path)) == top }) {
		return gitDir
	}
	return ""
}

// Named lists the places that a repository's settings tell git to run or include.
// Those among the project's own files can be changed by a run, and the owner should then hear of it.
func Named(tree string) (paths []string) {
	data := DataOf(tree)
	if data == "" {
		return nil
	}
	config, hooks := filepath.Join(data, "config"), filepath.Join(data, "hooks")
	text, _ := read(config)
	paths = append(includes(config, text), layout.Real(hooks))
	for _, folder := range valuesOf(text, "core.hookspath") {
		paths = append(paths, from(topOf(tree), folder))
	}
	// A hook is often a link to a script of the project's.
	entries, _ := os.ReadDir(hooks)
	for _, entry := range entries {
		paths = append(paths, layout.Real(filepath.Join(hooks, entry.Name())))
	}
	return paths
}

// topOf gives the nearest folder, from tree upward, that has a .git. One in the home folder is not a project's.
func topOf(tree string) string {
	home, _ := os.UserHomeDir()
	for dir := tree; dir != filepath.Dir(dir) && (dir == tree || dir != home); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return ""
}

func gitDirOf(checkout string) string {
	if dotGit := filepath.Join(checkout, ".git"); textfile.IsFolder(dotGit) {
		return layout.Real(dotGit)
	}
	return follow(checkout, ".git", "gitdir: ")
}

// commonOf gives the repository of which dir is a worktree's record, just as git would write one, or "".
func commonOf(dir string) string {
	common := filepath.Dir(filepath.Dir(dir))
	if filepath.Base(filepath.Dir(dir)) != "worktrees" || follow(dir, "commondir", "") != common || !exists(filepath.Join(common, "objects")) {
		return ""
	}
	return common
}

// follow gives the real path that one of git's pointer files leads to, or "".
func follow(dir, name, prefix string) string {
	text, _ := read(filepath.Join(dir, name))
	path, ok := strings.CutPrefix(strings.TrimRight(text, "\r\n"), prefix)
	if !ok || path == "" {
		return ""
	}
	return layout.Real(from(dir, path))
}

// from does not tidy the path, because ".." after a link means something else than it seems to.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func read(path string) (text string, ok bool) {
	file, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return "", false
	}
	return file.Text, true
}

// setting is a line of a config file. Its name leaves out the subsection, and is "" if the line was not understood.
type setting struct{ name, value string }

var sectionHeader = lazyregexp.New(`^\[([A-Za-z]+)( "[^"\\]*")?\]$`)

// settingsIn understands what git itself writes, and nothing cleverer.
func settingsIn(text string) (settings []setting) {
	section := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, "=")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[' && sectionHeader.MatchString(line):
			section = sectionHeader.FindStringSubmatch(line)[1]
		case line[0] == '[' || strings.HasSuffix(line, `\`):
			section = ""
			settings = append(settings, setting{value: line})
		default:
			settings = append(settings, setting{strings.ToLower(section + "." + strings.TrimSpace(key)), strings.Trim(value, " \t\"")})
		}
	}
	return settings
}

func valuesOf(text string, names ...string) (values []string) {
	for _, found := range settingsIn(text) {
		if slices.Contains(names, found.name) {
			values = append(values, found.value)
		}
	}
	return values
}

func includes(config, text string) (paths []string) {
	for _, path := range valuesOf(text, "include.path", "includeif.path") {
		paths = append(paths, from(filepath.Dir(config), path))
	}
	return paths
}

// plainSettings are what init, clone and everyday commands write. None of them names a program.
var plainSettings = strings.Fields(`core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.ignorecase
	core.precomposeunicode core.symlinks core.autocrlf core.sparsecheckout core.sparsecheckoutcone index.sparse
	extensions.objectformat extensions.refstorage extensions.worktreeconfig extensions.relativeworktrees lfs.repositoryformatversion
	remote.url remote.fetch remote.tagopt remote.promisor remote.partialclonefilter remote.gh-resolved
	branch.remote branch.merge branch.rebase branch.pushremote branch.description branch.vscode-merge-base branch.gh-merge-base
	submodule.url submodule.active user.name user.email pull.rebase commit.gpgsign`)

// riskySettings lists the lines that are not known to be plain. Only a repository's main file may name its checkout, as a submodule's does.
func riskySettings(text string, isMainFile bool) (risky []string) {
	for _, found := range settingsIn(text) {
		isPlain := slices.Contains(plainSettings, found.name) || isMainFile && found.name == "core.worktree"
		if !isPlain {
			risky = append(risky, found.name+"="+found.value)
		}
	}
	return risky
}
