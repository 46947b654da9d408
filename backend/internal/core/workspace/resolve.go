package workspace

import (
	"errors"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/gitdir"
)

// Target is where a call belongs.
type Target struct {
	Project *Project
	// Root is where its runs start: the project's root, or a worktree of it.
	Root string
}

var errNoRepository = errors.New("in no repository")

// Resolve finds the project of an agent's call from the project it named, or
// else from its working directory. Either may be empty. A project whose folder is
// gone is refused, so that the agent does not take it for an empty one.
func (w *Workspace) Resolve(named, cwd string) (Target, error) {
	target, err := w.resolve(named, cwd)
	if err == nil {
		err = target.Project.checkFolder()
	}
	if err != nil {
		return Target{}, err
	}
	return target, nil
}

func (w *Workspace) resolve(named, cwd string) (Target, error) {
	dir := cwd
	if named != "" {
		dir = named
	}
	if dir != "" {
		target, err := w.locate(dir)
		switch {
		case err == nil && target.Project != nil:
			return target, nil
		case err == nil:
			w.Notify(api.Notice{Message: "An agent asked to work in " + target.Root + ", which is not open.", OpenProject: target.Root})
			return Target{}, w.notOpen(target.Root)
		case !errors.Is(err, errNoRepository):
			return Target{}, err
		case named != "":
			return Target{}, w.notOpen(named)
		}
	}
	switch projects := w.Projects(); len(projects) {
	case 0:
		return Target{}, api.Errorf(api.CodeNotFound, "No project is open in Runboard. Ask the owner to open one (`runboard open`).")
	case 1:
		return Target{projects[0], projects[0].Root}, nil
	default:
		return Target{}, api.Errorf(api.CodeInvalid, "Several projects are open. Pass one as `project`: %s.", strings.Join(w.Roots(), ", "))
	}
}

// locate answers a Target with no Project for a repository that is not open.
func (w *Workspace) locate(dir string) (Target, error) {
	dir = ExpandHome(dir)
	if project := w.find(dir); project != nil {
		return Target{project, project.Root}, nil
	}
	if !filepath.IsAbs(dir) {
		return Target{}, api.Errorf(api.CodeInvalid, "A project is named by its absolute path, and %q is not one.", dir)
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Target{}, errNoRepository
	}
	root, inRepository := gitdir.FindRoot(dir)
	// A plain folder can be open too, with nothing in it yet that marks it as a project.
	for below := dir; below != root && below != filepath.Dir(below); below = filepath.Dir(below) {
		if project := w.find(below); project != nil {
			return Target{project, project.Root}, nil
		}
	}
	if !inRepository {
		return Target{}, errNoRepository
	}
	if project := w.find(root); project != nil {
		return Target{project, root}, nil
	}
	if project := w.holding(root); project != nil {
		// The folder that holds .bare is no working tree.
		if !gitdir.IsWorktreeOf(root, project.Root) {
			root = project.Root
		}
		return Target{project, root}, nil
	}
	if main, ok := gitdir.MainCheckout(root); ok {
		if project := w.find(main); project != nil {
			return Target{project, root}, nil
		}
		root = main
	}
	return Target{Root: root}, nil
}

// WorktreeOf gives the root of the project's checkout or worktree that holds dir, if one does.
func (w *Workspace) WorktreeOf(project *Project, dir string) (root string, ok bool) {
	target, err := w.locate(dir)
	return target.Root, err == nil && target.Project == project
}
