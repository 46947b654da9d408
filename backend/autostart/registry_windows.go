package autostart

import (
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func runKey() (registry.Key, error) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.SET_VALUE)
	return key, err
}

func register(argv []string) error {
	key, err := runKey()
	if err != nil {
		return err
	}
	defer key.Close()
	line := windows.ComposeCommandLine(argv)
	if home := dataHome(); home != "" {
		line = `cmd /c set "RUNBOARD_HOME=` + home + `" && start "" ` + line
	}
	return key.SetStringValue("Runboard", line)
}

func unregister() error {
	key, err := runKey()
	if err != nil {
		return err
	}
	defer key.Close()
	return key.DeleteValue("Runboard")
}
