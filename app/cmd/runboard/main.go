// Command runboard is the app without a window, and its command line.
package main

import (
	"os"

	"runboard/app/cli"
	"runboard/backend/shellworker"
)

func main() {
	shellworker.MainIfAsked()
	os.Exit(cli.Main(os.Args[1:]))
}
