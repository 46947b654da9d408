package policy

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// maxDirs bounds the folders that are followed: each cd that may fail doubles them.
const maxDirs = 32

// dirs are the folders that the shell could be in, spelled as $PWD would be. There is always one.
type dirs []string

// flow is where the shell could be after a command has succeeded, and after it has failed.
type flow struct{ ok, failed dirs }

func (d dirs) unchanged() flow { return flow{d, d} }

func (j *judge) either(f frame, a, b dirs) dirs {
	if slices.Equal(a, b) {
		return a
	}
	all := slices.Clip(a)
	for _, dir := range b {
		if !slices.Contains(all, dir) {
			all = append(all, dir)
		}
	}
	if len(all) > maxDirs {
		j.ask(f, "could end up in too many folders to check; join each cd to the next command with &&")
		return all[:1]
	}
	return all
}

func (j *judge) changeDir(f frame, args []word, in dirs) flow {
	if f.piped {
		j.ask(f, "changes folder inside a pipeline, which always asks")
		return in.unchanged()
	}
	if len(args) == 2 {
		args = []word{args[0], j.withHome(args[1])}
	}
	if len(args) != 2 || args[1].dynamic || args[1].text == "" || strings.HasPrefix(args[1].text, "-") {
		j.ask(f, "does not name one literal folder")
		return in.unchanged()
	}
	var reached dirs
	for _, dir := range in {
		// Like any shell's cd, this takes .. off the spelled path before it follows links.
		target := absolute(dir, args[1].text)
		_, err := j.files.inside(dir, target)
		if errors.Is(err, errOutside) {
			err = j.leaveProject(f, target)
		}
		if err != nil {
			j.ask(f, err.Error())
			return in.unchanged()
		}
		if !slices.Contains(reached, target) {
			reached = append(reached, target)
		}
	}
	return flow{ok: reached, failed: in}
}

// leaveProject judges a cd to a folder outside the project, which needs a rule that names that very
// folder. The rest of the line is judged from there either way, so that one "Always" can cover all of it.
func (j *judge) leaveProject(f frame, target string) error {
	folder, err := j.files.resolve(target)
	if err != nil {
		return err
	}
	fromRoot, _ := filepath.Rel(j.files.realRoot, folder)
	if !j.useRuleFor("cd", folder) && !j.useRuleFor("cd", filepath.ToSlash(fromRoot)) {
		j.ask(f, errOutside.Error())
		j.propose(frame{}, "cd", literals([]string{"cd", folder}), breadth{})
	}
	return nil
}

// withHome makes ~/folder literal. No covered line can change HOME.
func (j *judge) withHome(w word) word {
	home := getenv(j.scope.Env, "HOME")
	if w.rooted && strings.HasPrefix(w.text, "~/") && w.tail == w.text[1:] && filepath.IsAbs(home) {
		return word{text: home + w.tail}
	}
	return w
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
