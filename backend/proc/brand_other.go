//go:build !linux

package proc

func brandOf(int) brand { return 0 }
