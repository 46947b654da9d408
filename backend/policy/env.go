package policy

import (
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// shellSettings make a shell run or find something other than what a line says.
var shellSettings = setOf("BASH_ENV ENV CDPATH SHELLOPTS BASHOPTS GLOBIGNORE IFS PS4")

// unattended keeps programs from waiting on a pager, an editor or a prompt.
var unattended = []string{
	"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat", "AWS_PAGER=",
	// Git keeps the message it has prepared; other tools learn that nothing was edited.
	"GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true", "EDITOR=false", "VISUAL=false",
	"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never", "GH_PROMPT_DISABLED=1",
	"PIP_NO_INPUT=1", "DEBIAN_FRONTEND=noninteractive", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0",
}

// RunEnv gives the environment for a run, in which a line means what it was judged to mean and
// nothing waits for a person. It leaves env as it was.
func RunEnv(env []string) []string {
	count, _ := strconv.Atoi(getenv(env, "GIT_CONFIG_COUNT"))
	count = max(count, 0)
	set := slices.Concat(unattended, []string{
		"GIT_CONFIG_COUNT=" + strconv.Itoa(count+1),
		"GIT_CONFIG_KEY_" + strconv.Itoa(count) + "=safe.bareRepository",
		"GIT_CONFIG_VALUE_" + strconv.Itoa(count) + "=explicit",
	})
	// An empty PATH would mean the current folder.
	if folders := searchPath(env); len(folders) > 0 {
		set = append(set, "PATH="+strings.Join(folders, string(filepath.ListSeparator)))
	}
	kept := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		isFunction := strings.HasPrefix(name, "BASH_FUNC_") || strings.HasPrefix(value, "() {")
		return isFunction || shellSettings[name] || sets(entry, "PATH") || slices.ContainsFunc(set, func(ours string) bool { return sets(ours, name) })
	})
	return append(kept, set...)
}

// getenv takes the last entry for name, as os/exec does.
func getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if sets(entry, name) {
			return entry[len(name)+1:]
		}
	}
	return ""
}

func sets(entry, name string) bool {
	if len(entry) <= len(name) || entry[len(name)] != '=' {
		return false
	}
	return entry[:len(name)] == name || runtime.GOOS == "windows" && strings.EqualFold(entry[:len(name)], name)
}
