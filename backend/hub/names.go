package hub

import (
	"crypto/sha256"
	"fmt"

	"runboard/backend/internal/lazyregexp"
)

// Clients add a prefix of their own, and allow 63 characters in all.
const maxNameLength = 52

var unsafeInName = lazyregexp.New(`[^A-Za-z0-9_-]`)

// Origin is a tool and its server.
type Origin struct{ Server, Tool string }

// SharedNames gives each tool a distinct <server>__<tool> that every client
// accepts. One that is too long, or that two tools would share, ends in a hash.
func SharedNames(tools []Origin) map[Origin]string {
	type claim struct{ all, exact int }
	claims := map[string]claim{}
	spell := func(tool Origin) (name string, exact bool) {
		whole := tool.Server + "__" + tool.Tool
		name = unsafeInName.ReplaceAllString(whole, "_")
		return name, name == whole
	}
	for _, tool := range tools {
		name, exact := spell(tool)
		c := claims[name]
		if c.all++; exact {
			c.exact++
		}
		claims[name] = c
	}
	names := make(map[Origin]string, len(tools))
	for _, tool := range tools {
		name, exact := spell(tool)
		if c := claims[name]; len(name) > maxNameLength || c.all > 1 && (!exact || c.exact > 1) {
			sum := sha256.Sum256([]byte(tool.Server + "\x00" + tool.Tool))
			name = fmt.Sprintf("%.*s_%x", maxNameLength-9, name, sum[:4])
		}
		names[tool] = name
	}
	return names
}

// NamePrefix is how the shared names of a server's tools begin.
func NamePrefix(server string) string {
	return fmt.Sprintf("%.*s", maxNameLength-9, unsafeInName.ReplaceAllString(server, "_")+"__")
}
