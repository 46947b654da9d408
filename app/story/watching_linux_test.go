package story

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestManyProjectsUseOneInotifyInstance(t *testing.T) {
	b := startProving(t)
	b.runCheck("test", "")
	for i := range 5 {
		project := api.ProjectRef{Project: b.NewRepository(fmt.Sprint("other", i))}
		b.MustCLI("open", project.Project)
		apptest.Do(b.App, api.GetBoard, project)
	}
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", b.PID()))
	apptest.Must(t, err)
	instances := 0
	for _, descriptor := range descriptors {
		target, err := os.Readlink(descriptor)
		if os.IsPermission(err) {
			t.Skip("the server's descriptors cannot be read")
		}
		if target == "anon_inode:inotify" {
			instances++
		}
	}
	b.same(instances, 1)
}
