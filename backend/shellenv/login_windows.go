package shellenv

import (
	"cmp"
	"os"

	"golang.org/x/sys/windows"

	"runboard/backend/api"
)

func userShell() string { return cmp.Or(os.Getenv("ComSpec"), "cmd.exe") }

// loginEnvironment is what a new terminal would get: Windows keeps it in the registry, not in start-up files.
func (c *Cache) loginEnvironment(_, _ string, _ []string) (env []string, err error) {
	var token windows.Token
	const access = windows.TOKEN_QUERY | windows.TOKEN_DUPLICATE | windows.TOKEN_IMPERSONATE
	if err = windows.OpenProcessToken(windows.CurrentProcess(), access, &token); err == nil {
		defer token.Close()
		env, err = token.Environ(false)
	}
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "Windows did not give your environment (%w). Runs get the app's own; restart the app to renew it.", err)
	}
	return env, nil
}
