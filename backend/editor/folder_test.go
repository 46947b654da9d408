package editor_test

import (
	"slices"
	"testing"

	"runboard/backend/editor"
)

const folder = "/my {line} $(trees)/T-1"

func only(programs ...string) func(string) string {
	return func(name string) string {
		if slices.Contains(programs, name) {
			return "/bin/" + name
		}
		return ""
	}
}

func TestAFolderOpensWithoutALine(t *testing.T) {
	for template, want := range map[string][]string{
		"":                           {"/bin/idea", folder},
		"code --goto {file}:{line}":  {"/bin/code", folder},
		"kitty nvim +{line} {file}":  {"/bin/kitty", "nvim", folder},
		"code --new-window":          {"/bin/code", "--new-window", folder},
		"missing --line {line} 'odd": nil,
	} {
		installed := only("idea", "kitty", "code")
		if template == "" {
			installed = only("gedit", "idea")
		}
		if got, err := editor.FolderCommand(template, folder, installed); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q gives %q, %v", template, got, err)
		}
	}
}

func TestTheOwnersTerminalComesFirst(t *testing.T) {
	installed := only("mine", "preferred", "xterm")
	if got, _ := editor.TerminalCommand("mine --in={dir}", "preferred", folder, installed); !slices.Equal(got, []string{"/bin/mine", "--in=" + folder}) {
		t.Errorf("the setting gives %q", got)
	}
	if got, _ := editor.TerminalCommand("", "preferred", folder, installed); !slices.Equal(got, []string{"/bin/preferred"}) {
		t.Errorf("$TERMINAL gives %q", got)
	}
	if got, err := editor.TerminalCommand("gone", "preferred", folder, installed); err == nil {
		t.Errorf("a setting whose program is missing gives %q", got)
	}
}
