package policy

import (
	"slices"
	"strings"
)

type optionKind int

const (
	takesNothing optionKind = iota + 1
	takesPackage
	takesFolder
)

// placeOptions say where a subcommand works, and not what it does. Each tool has its own, because
// the same spelling can mean something else: bun's -r loads a module, and pnpm's -w takes no value.
var placeOptions = map[string]map[string]optionKind{
	"git": {"--no-pager": takesNothing, "-C": takesFolder},
	"npm": {
		"-w": takesPackage, "--workspace": takesPackage, "--workspaces": takesNothing, "-ws": takesNothing,
		"-C": takesFolder, "--prefix": takesFolder,
	},
	"pnpm": {
		"--filter": takesPackage, "-F": takesPackage, "-r": takesNothing, "--recursive": takesNothing,
		"-w": takesNothing, "--workspace-root": takesNothing, "-C": takesFolder, "--dir": takesFolder,
	},
	"yarn": {"--cwd": takesFolder},
	"bun":  {"--filter": takesPackage, "-F": takesPackage, "--cwd": takesFolder},
}

// withoutPlaceOptions drops the options before a subcommand that pick a part of the project.
func (j *judge) withoutPlaceOptions(args []word, in dirs) []word {
	tool := baseName(args[0].text)
	options, rest := placeOptions[tool], args[1:]
	for len(rest) > 0 && !rest[0].dynamic {
		name, value, attached := strings.Cut(rest[0].text, "=")
		kind, width := options[name], 1
		if kind == 0 || attached && (kind == takesNothing || !strings.HasPrefix(name, "--")) {
			break
		}
		if kind != takesNothing && !attached {
			if len(rest) < 2 || rest[1].dynamic {
				break
			}
			value, width = rest[1].text, 2
		}
		if kind != takesNothing && (value == "" || value[0] == '-' || value[0] == '~') {
			break
		}
		if kind == takesFolder {
			reached := j.enter(in, value)
			if reached == nil {
				break
			}
			// Only git reads each folder from the one before.
			if tool == "git" {
				in = reached
			}
		}
		rest = rest[width:]
	}
	if len(rest) == len(args)-1 {
		return args
	}
	return slices.Concat(args[:1], rest)
}

// enter gives where a program would be in folder, or nil if that could be outside the project.
func (j *judge) enter(in dirs, folder string) dirs {
	var reached dirs
	for _, dir := range in {
		resolved, err := j.files.inside(dir, folder)
		if err != nil {
			return nil
		}
		// Node takes .. off a path before it follows links; the kernel does so after.
		if start, err := j.files.resolve(dir); err != nil {
			return nil
		} else if _, err := j.files.inside(start, absolute(start, folder)); err != nil {
			return nil
		}
		reached = append(reached, resolved)
	}
	return reached
}
