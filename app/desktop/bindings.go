//go:build bindings

package desktop

// The Wails command line runs the program to learn its bindings. That run must not take the data folder.
const generatingBindings = true
