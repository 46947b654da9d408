//go:build !dev

package desktop

const hotReload = false
