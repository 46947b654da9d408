// Command emptywindow is a Wails app with nothing in it: the baseline for the window's start time and memory.
package main

import (
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

const page = `<!doctype html><html><head></head><body>Empty<script>requestAnimationFrame(() => setTimeout(() => performance.mark("usable")))</script></body></html>`

func main() {
	err := wails.Run(&options.App{
		Title: "Runboard", Width: 1440, Height: 900,
		AssetServer: &assetserver.Options{Assets: fstest.MapFS{"index.html": {Data: []byte(page)}}},
		Linux:       &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		log.Fatal(err)
	}
}
