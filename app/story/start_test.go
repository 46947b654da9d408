package story

import (
	"regexp"
	"strconv"
	"testing"

	"runboard/app/apptest"
)

// A hook and exec start the program for every line of an agent's. What a start allocates does not depend on the machine's speed.
func TestNoPackageDoesMuchWorkAtTheStart(t *testing.T) {
	t.Parallel()
	const mostBytes = 96 << 10
	app := apptest.New(t)
	app.Env = append(app.Env, "GODEBUG=inittrace=1")
	traced := regexp.MustCompile(`init (runboard/(?:backend|app/cli)\S*) .* (\d+) bytes`).FindAllStringSubmatch(app.CLI("--version").Stderr, -1)
	if len(traced) == 0 {
		t.Fatal("no package was traced")
	}
	for _, match := range traced {
		if bytes, _ := strconv.Atoi(match[2]); bytes > mostBytes {
			t.Errorf("%s allocates %d bytes at each start. Put that off, as package lazyregexp does.", match[1], bytes)
		}
	}
}
