package discover

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runboard/backend/jsonfile"
)

var lockfiles = []struct{ name, manager string }{
	{"pnpm-lock.yaml", "pnpm"}, {"pnpm-workspace.yaml", "pnpm"}, {"yarn.lock", "yarn"},
	{"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"package-lock.json", "npm"},
}

// lifecycle scripts are run by the package manager itself.
var lifecycle = []string{"install", "uninstall", "prepare", "prepublishOnly", "dependencies", "version", "publish", "pack", "pnpm:devPreinstall"}

func (s *search) node(dir string) (isWorkspace bool) {
	manifest := s.manifest(dir)
	if !manifest.Exists() && !s.has(dir, "pnpm-workspace.yaml") {
		return false
	}
	manager := cmp.Or(s.manager(dir, manifest), s.manager(".", jsonfile.Node{}), "npm")
	s.scripts(dir, manager, manifest)
	before := len(s.tasks)
	members := s.members(dir, s.workspaceGlobs(dir, manifest))
	needsPackages := hasPackages(manifest)
	for _, member := range members {
		own := s.manifest(member)
		s.scripts(member, manager, own)
		needsPackages = needsPackages || hasPackages(own)
	}
	if needsPackages {
		s.nodePackages(dir, manager)
	}
	// A workspace whose root has no test script is tested through its packages.
	tested := slices.ContainsFunc(s.tasks[before:], func(t task) bool { return t.name == "test" })
	if argv := s.testAll(dir, manager); tested && argv != nil && !realScript(manifest.Get("scripts").Get("test").Text()) {
		all := task{name: "test", tool: manager, argv: argv, dir: dir, source: path.Join(dir, "package.json"), description: "Test every package"}
		s.tasks = slices.Insert(s.tasks, before, all)
	}
	return len(members) > 0
}

func (s *search) testAll(dir, manager string) []string {
	switch {
	case manager == "npm":
		return []string{"npm", "test", "--workspaces", "--if-present"}
	case manager == "pnpm":
		return []string{"pnpm", "-r", "test"}
	case manager == "bun":
		return []string{"bun", "run", "--filter", "*", "test"}
	case s.has(dir, ".yarnrc.yml"):
		return []string{"yarn", "workspaces", "foreach", "--all", "run", "test"}
	}
	// Yarn 1 stops at the first package without the script.
	return nil
}

func (s *search) manifest(dir string) jsonfile.Node {
	file := path.Join(dir, "package.json")
	text, ok := s.read(file)
	if !ok {
		return jsonfile.Node{}
	}
	doc, err := jsonfile.Parse(text)
	if err != nil {
		s.problems = append(s.problems, jsonfile.ProblemOf(file, err))
		return jsonfile.Node{}
	}
	return doc.Root()
}

func (s *search) manager(dir string, manifest jsonfile.Node) string {
	declared, _, _ := strings.Cut(manifest.Get("packageManager").Text(), "@")
	declared = cmp.Or(declared, manifest.Get("devEngines").Get("packageManager").Get("name").Text())
	if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, declared) {
		return declared
	}
	for _, lockfile := range lockfiles {
		if s.has(dir, lockfile.name) {
			return lockfile.manager
		}
	}
	return ""
}

func (s *search) scripts(dir, manager string, manifest jsonfile.Node) {
	scripts := manifest.Get("scripts")
	names := map[string]bool{}
	for _, member := range scripts.Members() {
		names[member.Key] = true
	}
	for _, member := range scripts.Members() {
		name, script := member.Key, member.Value.Text()
		if !realScript(script) || isHook(name, names) || strings.HasPrefix(name, "//") || strings.HasPrefix(name, ".") {
			continue
		}
		argv := []string{manager, "run", name}
		// bun test is bun's own test runner, not the script.
		if name == "test" && manager != "bun" {
			argv = []string{manager, name}
		}
		s.tasks = append(s.tasks, task{name: name, tool: manager, argv: argv, dir: dir, source: path.Join(dir, "package.json"), script: script})
	}
}

// realScript is false for the test script that npm init writes.
func realScript(script string) bool {
	return strings.TrimSpace(script) != "" && !strings.Contains(script, "no test specified")
}

func isHook(name string, scripts map[string]bool) bool {
	for _, prefix := range []string{"pre", "post"} {
		if hooked, ok := strings.CutPrefix(name, prefix); ok && (scripts[hooked] || slices.Contains(lifecycle, hooked)) {
			return true
		}
	}
	return slices.Contains(lifecycle, name)
}

func (s *search) workspaceGlobs(dir string, manifest jsonfile.Node) (globs []string) {
	var pnpm struct{ Packages []string }
	if s.readYAML(path.Join(dir, "pnpm-workspace.yaml"), &pnpm) {
		return pnpm.Packages
	}
	workspaces := manifest.Get("workspaces")
	for _, item := range append(workspaces.Items(), workspaces.Get("packages").Items()...) {
		globs = append(globs, item.Text())
	}
	return globs
}

// members lists the packages under dir that globs name. It walks, so that ** never enters node_modules.
func (s *search) members(dir string, globs []string) (members []string) {
	const maxVisits = 20_000
	depth, visits := 0, 0
	for _, glob := range globs {
		depth = max(depth, 1+strings.Count(path.Clean(glob), "/")+4*strings.Count(glob, "**"))
	}
	top := filepath.Join(s.root, dir) + string(filepath.Separator)
	_ = filepath.WalkDir(top, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || folder == top {
			return nil
		}
		relative, _ := filepath.Rel(top, folder)
		relative = filepath.ToSlash(relative)
		if visits++; visits > maxVisits || len(members) == maxFolders {
			return filepath.SkipAll
		}
		if name := entry.Name(); name == "node_modules" || name[0] == '.' || strings.Count(relative, "/") >= depth {
			return filepath.SkipDir
		}
		if member := path.Join(dir, relative); named(globs, relative) && s.has(member, "package.json") {
			members = append(members, member)
		}
		return nil
	})
	return members
}

func named(globs []string, dir string) (included bool) {
	for _, glob := range globs {
		glob, excludes := strings.CutPrefix(glob, "!")
		if matches, _ := doublestar.Match(path.Clean(glob), dir); matches {
			if excludes {
				return false
			}
			included = true
		}
	}
	return included
}
