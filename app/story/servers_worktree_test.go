package story

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

func TestServerRunsOncePerWorktreeAndEndsWithTheApp(t *testing.T) {
	s := newServerStory(t)
	s.Git("commit", "--allow-empty", "-m", "Start")
	tree := filepath.Join(s.Dir, "tree")
	s.Git("worktree", "add", tree)
	common := hubtest.NewJournal(t)
	s.share(serverEntries{"own": scriptedEntry("", "${workspaceFolder}"), "common": scriptedEntry(common)})
	s.set("own", api.DecisionAllow, "where")
	s.set("common", api.DecisionAllow, "where")
	_, call := s.caller()
	s.says(call("own__where", nil), s.Project)
	s.says(call("own__where", apptest.Args{"project": tree}), tree)
	s.says(call("common__where", apptest.Args{"project": tree}), "scripted.mjs")
	s.says(common.Count("start"), "1")

	pid, err := strconv.Atoi(s.try("own", "pid"))
	apptest.Must(t, err)
	s.Stop()
	if alive, _ := process.PidExists(int32(pid)); alive {
		t.Error("the server outlived the app")
	}
}
