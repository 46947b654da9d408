// Package editor works out the command that opens a file or a folder in the owner's editor, or a folder in their terminal.
package editor

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"runboard/backend/api"
)

var known = []string{
	"code --goto {file}:{line}", "cursor --goto {file}:{line}", "zed {file}:{line}", "windsurf --goto {file}:{line}",
	"codium --goto {file}:{line}", "subl {file}:{line}", "idea --line {line} {file}", "goland --line {line} {file}",
	"kate --line {line} {file}", "gnome-text-editor +{line} {file}", "gedit +{line} {file}", "gvim +{line} {file}",
}

// Command fills template, or else that of the first known editor that lookPath
// finds. file is absolute, and stays data within one argument. There is no
// fallback to the system's opener, which would run a file that is a program.
func Command(template, file string, line int, lookPath func(string) string) ([]string, error) {
	candidates := known
	if template != "" {
		candidates = []string{template}
	}
	argv, err := findEditor(candidates, lookPath)
	fill := strings.NewReplacer("{file}", file, "{line}", strconv.Itoa(max(line, 1)))
	for i := 1; i < len(argv); i++ {
		argv[i] = fill.Replace(argv[i])
	}
	return argv, err
}

// findEditor gives the words of the first template whose editor is installed. One of them has {file}.
func findEditor(templates []string, lookPath func(string) string) ([]string, error) {
	argv, readable := firstInstalled(templates, lookPath)
	switch {
	case !readable:
		return nil, api.Errorf(api.CodeInvalid, "The editor command in Settings cannot be read. Write it as: code --goto {file}:{line}")
	case argv == nil:
		return nil, api.Errorf(api.CodeNotFound, "No editor was found on PATH. Name yours in Settings, as in: code --goto {file}:{line}")
	case !strings.Contains(strings.Join(argv[1:], " "), "{file}"):
		argv = append(argv, "{file}")
	}
	return argv, nil
}

// firstInstalled gives the words of the first template whose program is found, with that program's path, or nil.
func firstInstalled(templates []string, lookPath func(string) string) (argv []string, readable bool) {
	for _, template := range templates {
		argv, err := shell.Fields(template, nil)
		if err != nil || len(argv) == 0 {
			return nil, false
		}
		if argv[0] = lookPath(argv[0]); argv[0] != "" {
			return argv, true
		}
	}
	return nil, true
}
