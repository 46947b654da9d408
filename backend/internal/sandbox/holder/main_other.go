//go:build !linux

package holder

// Main fails, because only Linux has holders.
func Main() int { return 1 }
