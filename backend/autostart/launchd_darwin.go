package autostart

import (
	"html"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"

	"runboard/backend/textfile"
)

func agentPath() string {
	return filepath.Join(xdg.Home, "Library", "LaunchAgents", "app.runboard.plist")
}

func register(argv []string) error {
	plist := `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>app.runboard</string>
<key>RunAtLoad</key><true/>
<key>ProgramArguments</key><array>`
	for _, word := range argv {
		plist += "<string>" + html.EscapeString(word) + "</string>"
	}
	plist += "</array>\n"
	if home := dataHome(); home != "" {
		plist += "<key>EnvironmentVariables</key><dict><key>RUNBOARD_HOME</key><string>" + html.EscapeString(home) + "</string></dict>\n"
	}
	if err := os.MkdirAll(filepath.Dir(agentPath()), 0o755); err != nil {
		return err
	}
	return textfile.WriteAtomic(agentPath(), []byte(plist+"</dict></plist>\n"), 0o644)
}

func unregister() error { return os.Remove(agentPath()) }
