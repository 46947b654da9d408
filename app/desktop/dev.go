//go:build dev

package desktop

// Vite injects inline scripts, which the content policy would block.
const hotReload = true
