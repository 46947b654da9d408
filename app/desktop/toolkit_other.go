//go:build !(linux || darwin) || !cgo

package desktop

func prepareToolkit() {}
