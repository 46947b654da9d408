// Command runboard-desktop is the app with its window.
package main

import (
	"os"

	"runboard/app/desktop"
	"runboard/backend/reexec"
)

func main() {
	reexec.MainIfAsked()
	os.Exit(desktop.Main(os.Args[1:]))
}
