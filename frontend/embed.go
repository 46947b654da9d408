// Package frontend holds the built page.
package frontend

import (
	"embed"
	"io/fs"
	"os"
)

//go:embed all:dist
var built embed.FS

// Assets are the page's files: those in RUNBOARD_ASSETS if it is set, which saves a rebuild while developing.
func Assets() fs.FS {
	if dir := os.Getenv("RUNBOARD_ASSETS"); dir != "" {
		return os.DirFS(dir)
	}
	assets, _ := fs.Sub(built, "dist")
	return assets
}
