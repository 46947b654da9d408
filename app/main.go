// Command runboard-desktop is the app with its window.
package main

import (
	"os"

	"runboard/app/desktop"
	"runboard/backend/shellworker"
)

func main() {
	shellworker.MainIfAsked()
	os.Exit(desktop.Main(os.Args[1:]))
}
