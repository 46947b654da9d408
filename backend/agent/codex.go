package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// Codex's adapter drops a forwarded server whose name is in any of Codex's settings, even as an entry that is
// switched off, and `runboard connect codex` puts "exec" there. It also trusts the folder that it works in, and
// so starts the servers of that folder's file. Such a server is therefore forwarded under another name, and
// Codex's own entries are switched off through the settings that the adapter takes from a variable.
const (
	codexVariable    = "CODEX_CONFIG"
	codexProjectFile = ".codex/config.toml"
)

// codexServer is an entry of Codex's mcp_servers table.
type codexServer struct {
	name string
	// remote is set for one that has a url and not a command.
	remote bool
	// inFolder is set for one from the folder that the adapter trusts unasked.
	inFolder bool
}

// codexFolders gives Dir and the folders above it in its repository, all of whose settings Codex reads.
func (s Spec) codexFolders() (folders []string) {
	for dir := s.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return folders
		}
	}
	return []string{s.Dir}
}

// codexServers gives the entries of Codex's files, the user's first. After an error it has those that could be read.
func (s Spec) codexServers() (servers []codexServer, problem error) {
	files := []string{filepath.Join(cmp.Or(s.getenv("CODEX_HOME"), filepath.Join(s.home(), ".codex")), "config.toml")}
	for _, dir := range s.codexFolders() {
		files = append(files, filepath.Join(dir, codexProjectFile))
	}
	for _, path := range files {
		var settings map[string]any
		file, err := textfile.Read(path, jsonfile.MaxSize)
		if err == nil {
			err = toml.Unmarshal([]byte(file.Text), &settings)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			problem = api.Errorf(api.CodeRefused, "Codex was not started, because Runboard cannot tell which servers %s would start: %w. Mend that file, then try again.", path, err)
		}
		for name, entry := range tableIn(settings, "mcp_servers") {
			fields, _ := entry.(map[string]any)
			servers = append(servers, codexServer{name: name, remote: fields["url"] != nil, inFolder: path == filepath.Join(s.Dir, codexProjectFile)})
		}
	}
	return servers, problem
}

// codexOverrides gives what the owner's own environment has in the adapter's variable.
func (s Spec) codexOverrides() (map[string]any, error) {
	var overrides map[string]any
	if err := json.Unmarshal([]byte(cmp.Or(s.getenv(codexVariable), "{}")), &overrides); err != nil || overrides == nil {
		return nil, api.Errorf(api.CodeInvalid, "%s in your environment is not a JSON object. Mend or unset it, then try again.", codexVariable)
	}
	return overrides, nil
}

// tableIn gives an empty table for a key that holds none.
func tableIn(settings map[string]any, key string) map[string]any {
	if table, ok := settings[key].(map[string]any); ok {
		return table
	}
	return map[string]any{}
}

// codexServerNames leaves errors to codexConfig, which keeps the agent from starting.
func codexServerNames(s Spec) []string {
	overrides, _ := s.codexOverrides()
	names := slices.Collect(maps.Keys(tableIn(overrides, "mcp_servers")))
	servers, _ := s.codexServers()
	for _, server := range servers {
		names = append(names, server.name)
	}
	return names
}

// codexConfig switches off the servers of the folder's own file, and any other that a forwarded one stands in for.
func codexConfig(s Spec) (string, error) {
	overrides, err := s.codexOverrides()
	if err != nil {
		return "", err
	}
	servers, err := s.codexServers()
	if err != nil {
		return "", err
	}
	entries := tableIn(overrides, "mcp_servers")
	for _, server := range servers {
		if !server.inFolder && !slices.Contains(s.Servers, server.name) {
			continue
		}
		// Codex refuses an entry with no transport, which this would be if it skipped the file, and one with
		// both. So it names the kind that the file has. The value is never used, and the real one may hold a token.
		entry := tableIn(entries, server.name)
		switch {
		case entry["url"] != nil || entry["command"] != nil:
		case server.remote:
			entry["url"] = "http://switched-off.invalid"
		default:
			entry["command"] = "switched-off"
		}
		entry["enabled"] = false
		entries[server.name] = entry
	}
	if len(entries) > 0 {
		overrides["mcp_servers"] = entries
	}
	s.addCodexHook(overrides)
	text, err := json.Marshal(overrides)
	return string(text), err
}
