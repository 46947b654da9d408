package discover

import (
	"path"
	"slices"
	"strings"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/jsonfile"
)

// installer fetches one folder's dependencies. Go and Cargo need none, since they fetch as they build.
type installer struct{ dir, source, command string }

// lockedInstallers are the package managers that are known by their lockfile alone.
var lockedInstallers = []struct{ lockfile, command string }{
	{"uv.lock", "uv sync --locked"}, {"poetry.lock", "poetry install"}, {"pdm.lock", "pdm sync"},
	{"Gemfile.lock", "bundle install"}, {"composer.lock", "composer install"},
}

func (s *search) lockedPackages(dir string) (found bool) {
	for _, known := range lockedInstallers {
		if file := s.first(dir, known.lockfile); file != "" {
			s.installers, found = append(s.installers, installer{dir, file, known.command}), true
		}
	}
	return found
}

func hasPackages(manifest jsonfile.Node) bool {
	return len(manifest.Get("dependencies").Members())+len(manifest.Get("devDependencies").Members()) > 0
}

// nodePackages picks the form that leaves the lockfile alone, which would otherwise show as a card's change.
func (s *search) nodePackages(dir, manager string) {
	locked := s.has(dir, "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb")
	command := manager + " install --frozen-lockfile"
	switch {
	case manager == "npm" && locked:
		command = "npm ci"
	case manager == "yarn" && s.has(dir, ".yarnrc.yml"):
		command = "yarn install --immutable"
	case !locked:
		command = manager + " install " + map[string]string{"npm": "--no-package-lock", "pnpm": "--no-lockfile", "yarn": "--no-lockfile", "bun": "--no-save"}[manager]
	}
	s.installers = append(s.installers, installer{dir, path.Join(dir, "package.json"), command})
}

// plainFolder matches the names that need no quotes, and that cd cannot take for an option.
var plainFolder = lazyregexp.New(`^[\w.][\w.-]*$`)

// install joins all the installers into one action, since a worktree runs one.
func (s *search) install() (api.FoundAction, bool) {
	installers := slices.DeleteFunc(s.installers, func(each installer) bool { return !plainFolder.MatchString(each.dir) })
	if len(installers) == 0 {
		return api.FoundAction{}, false
	}
	// The root sorts first, and every other folder is directly below it.
	slices.SortStableFunc(installers, func(x, y installer) int { return strings.Compare(x.dir, y.dir) })
	var steps []string
	at := "."
	for _, each := range installers {
		if each.dir != at && at == "." {
			steps = append(steps, "cd "+each.dir)
		} else if each.dir != at {
			steps = append(steps, "cd ../"+each.dir)
		}
		steps, at = append(steps, each.command), each.dir
	}
	action := api.Action{Name: "install", Command: strings.Join(steps, " && "), Description: "Install the dependencies. It runs by itself in a new worktree"}
	return api.FoundAction{Action: actions.Normalize(action), Source: installers[0].source, Recommended: true}, true
}

var (
	installStep = lazyregexp.New(`^(npm (ci|install|i)|pnpm (install|i)|yarn( install)?|bun (install|i)|uv sync|poetry (install|sync)|pdm (install|sync)|` +
		`bundle install|composer install|go mod download|cargo fetch)( --[\w-]+)*$`)
	folderStep = lazyregexp.New(`^cd [\w./-]+$`)
)

// Installs reports a line that does nothing but fetch a project's own dependencies, and so may run
// in every new worktree. A name could not tell: "make install" usually installs on the machine.
func Installs(line string) (installs bool) {
	for step := range strings.SplitSeq(line, "&&") {
		step = strings.TrimSpace(step)
		switch {
		case installStep.MatchString(step) && !strings.Contains(step, "--global"):
			installs = true
		case !folderStep.MatchString(step):
			return false
		}
	}
	return installs
}

// NamesPackages reports a file whose change calls for installing again.
func NamesPackages(file string) bool {
	name := path.Base(file)
	return strings.HasSuffix(name, ".lock") || slices.Contains([]string{
		"package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb", "pyproject.toml", "requirements.txt",
	}, name)
}
