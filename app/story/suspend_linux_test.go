package story

import (
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestARunThatEndedWhileTheAppWasSuspendedDidNotTimeOut(t *testing.T) {
	t.Parallel()
	const limit = 3 * time.Second
	app := apptest.New(t)
	// The script suspends the app itself, so that it certainly ends during the suspension.
	app.Write("job.sh", "#!/bin/sh\nkill -STOP $1\necho $$ > job\n")
	app.Start()
	app.Allow("./job.sh")
	command := "./job.sh " + strconv.Itoa(app.PID())
	answer := app.Agent("claude").Go("run_command", apptest.Args{"command": command, "timeout_seconds": limit.Seconds()})
	app.Eventually("the job has ended", func() bool { return strings.HasSuffix(app.Read("job"), "\n") && survivors(app, "job") == nil })
	time.Sleep(limit) // The passing of the limit is the event under test.
	apptest.Must(t, syscall.Kill(app.PID(), syscall.SIGCONT))
	if got := <-answer; got.Status != api.StatusFinished || got.Code() != 0 {
		t.Errorf("%+v", got)
	}
}
