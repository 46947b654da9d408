package mcpconfig

import (
	"fmt"
	"slices"
	"strings"

	"runboard/backend/internal/spelling"
	"runboard/backend/jsonfile"
)

// The keys that are read at each level of a list. Where two are equally near a
// misspelt key, the earlier one is suggested.
var (
	documentKeys = []string{"mcpServers", "servers", "inputs"}
	entryKeys    = slices.Concat(
		[]string{"command", "args", "cwd", "envFile", "env_vars", "enabled", "disabled", "oauth", "auth", "scopes"},
		[]string{"timeout", "tool_timeout_sec", "startup_timeout_ms", "startup_timeout_sec", "env_http_headers", "bearer_token_env_var"},
		transportKeys, urlKeys, envKeys, headerKeys, helperKeys, allowedKeys, disallowedKeys,
		// Runboard has no use for "scope", but other tools write it, and it is no slip for "scopes".
		[]string{"scope"})
	oauthKeys = slices.Concat(clientIDKeys, clientSecretKeys, callbackPortKeys, []string{"scopes", "scope"})
)

// isComment reports whether a key is a note, or a setting that is switched off.
// JSON has no comments, so people write them as keys.
func isComment(key string) bool { return strings.IndexAny(key, "_/$#") == 0 }

// checkSpelling warns of each key of object that is ignored, but is near a known
// one. It looks only at Runboard's own lists and at pasted text, which ends up in
// them: another tool's file may have keys that mean something to that tool.
func (c *collector) checkSpelling(server string, object jsonfile.Node, known []string) {
	if c.source.destination == "" && c.source.path != "" {
		return
	}
	for _, member := range object.Members() {
		warning := spelling.Warning(member.Key, known...)
		if warning == "" || isComment(member.Key) || member.Key == c.source.key {
			continue
		}
		if server != "" {
			warning = fmt.Sprintf("Server %q: %s", server, warning)
		}
		c.report(c.file.line(server, member.Value), true, "%s", warning)
	}
}
