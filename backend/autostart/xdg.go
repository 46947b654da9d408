//go:build !darwin && !windows

package autostart

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"runboard/backend/textfile"
)

func entryPath() string { return filepath.Join(xdg.ConfigHome, "autostart", "runboard.desktop") }

// A desktop entry is unescaped twice: once as a string, and once as a quoted argument.
var execEscapes = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`)

func register(argv []string) error {
	if home := dataHome(); home != "" {
		argv = append([]string{"env", "RUNBOARD_HOME=" + home}, argv...)
	}
	var words []string
	for _, word := range argv {
		words = append(words, `"`+execEscapes.Replace(word)+`"`)
	}
	entry := "[Desktop Entry]\nType=Application\nName=Runboard\nIcon=runboard\nExec=" + strings.Join(words, " ") + "\n"
	if err := os.MkdirAll(filepath.Dir(entryPath()), 0o700); err != nil {
		return err
	}
	return textfile.WriteAtomic(entryPath(), []byte(entry), 0o644)
}

func unregister() error { return os.Remove(entryPath()) }
