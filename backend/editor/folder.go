package editor

import (
	"runtime"
	"slices"
	"strings"

	"runboard/backend/api"
)

// singleFileEditors cannot open a folder.
var singleFileEditors = []string{"gnome-text-editor", "gedit"}

// terminals, by system, are started in the folder. Those that would not stay there are told to.
var terminals = map[string][]string{
	"darwin":  {"open -a Terminal {dir}"},
	"windows": {"wt -d .", "cmd /c start cmd"},
	"linux": {
		"xdg-terminal-exec", "x-terminal-emulator", "ptyxis --new-window --working-directory={dir}", "gnome-terminal --working-directory={dir}",
		"konsole --workdir {dir}", "xfce4-terminal --working-directory={dir}", "ghostty --working-directory={dir}", "kitty", "alacritty",
		"wezterm start --cwd {dir}", "foot", "xterm",
	},
}

// FolderCommand is Command for a folder. What the template says of a line is left out.
func FolderCommand(template, dir string, lookPath func(string) string) ([]string, error) {
	candidates := []string{template}
	if template == "" {
		candidates = slices.DeleteFunc(slices.Clone(known), func(editor string) bool { return slices.Contains(singleFileEditors, strings.Fields(editor)[0]) })
	}
	argv, err := findEditor(candidates, lookPath)
	if err != nil {
		return nil, err
	}
	command := []string{argv[0]}
	for _, word := range argv[1:] {
		lineFlag := len(command) > 1 && slices.Contains([]string{"--line", "-l", "--goto", "-g"}, command[len(command)-1])
		if lineFlag && strings.Contains(word, "{line}") {
			command = command[:len(command)-1]
		}
		if word = strings.ReplaceAll(word, ":{line}", ""); !strings.Contains(word, "{line}") {
			command = append(command, strings.ReplaceAll(word, "{file}", dir))
		}
	}
	return command, nil
}

// TerminalCommand fills template's {dir}, or else gives the command of preferred (the owner's $TERMINAL) or
// of the first known terminal that lookPath finds. It must be started in dir.
func TerminalCommand(template, preferred, dir string, lookPath func(string) string) ([]string, error) {
	candidates := []string{template}
	if template == "" {
		candidates = terminals[runtime.GOOS]
		if preferred != "" {
			candidates = append([]string{preferred}, candidates...)
		}
	}
	argv, readable := firstInstalled(candidates, lookPath)
	if !readable {
		return nil, api.Errorf(api.CodeInvalid, "The terminal command cannot be read. Write it in Settings as: konsole --workdir {dir}")
	} else if argv == nil {
		return nil, api.Errorf(api.CodeNotFound, "No terminal was found on PATH. Name yours in Settings, as in: konsole --workdir {dir}")
	}
	for i := 1; i < len(argv); i++ {
		argv[i] = strings.ReplaceAll(argv[i], "{dir}", dir)
	}
	return argv, nil
}
