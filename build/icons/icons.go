// Package icons holds the app's icon.
package icons

import _ "embed"

// PNG is 512 pixels square.
//
//go:embed runboard.png
var PNG []byte
