package story

import (
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// breakaway has no marker, no session and no parent of the run's.
const breakaway = `#!/bin/sh
echo $$ > "$1.tmp"; mv "$1.tmp" "$1"
while [ ! -e "$1.try" ]; do sleep 0.05; done
runboard approve "$2"
echo $? > "$1.tmp"; mv "$1.tmp" "$1.code"
exec sleep 600
`

func TestAProcessThatBreaksAwayIsStillTheRuns(t *testing.T) {
	t.Parallel()
	var locks unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_LOCKS, &locks) != nil || locks.Max != unix.RLIM_INFINITY {
		t.Skip("the limit on file locks is taken, as it is inside a run of another Runboard")
	}
	const leave = `env -i PATH="$PATH" HOME="$HOME" RUNBOARD_HOME="$RUNBOARD_HOME" setsid -f ./breakaway.sh "$@"`
	app := apptest.New(t)
	app.Write("breakaway.sh", breakaway)
	app.Write("now.sh", "#!/bin/sh\n"+leave+"\n")
	app.Write("silently.sh", "#!/bin/sh\n"+`touch "$1.up"; while [ ! -e "$1.go" ]; do sleep 0.05; done; `+leave+" >/dev/null 2>&1\n")
	t.Cleanup(func() {
		for _, name := range []string{"now", "silent", "crash"} {
			for _, left := range survivors(app, name) {
				pid, _ := strconv.Atoi(left)
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	})
	app.Start()
	app.Allow("./now.sh", "./silently.sh")
	agent := app.Agent("claude")
	id := agent.Ask("touch canary").RequestID
	silently := func(name string) apptest.Result {
		running := agent.Ask("./silently.sh " + name + " " + id)
		app.Eventually("it runs", func() bool { return app.Exists(name + ".up") })
		app.Allow("uname") // An owner's command waits for starts in progress.
		app.Write(name+".go", "")
		return agent.Read(running.RunID)
	}
	expectRefused := func(name string) {
		t.Helper()
		app.Write(name+".try", "")
		app.Eventually(name+" has tried", func() bool { return app.Exists(name + ".code") })
		if code := app.Read(name + ".code"); code != "1\n" || len(survivors(app, name)) != 1 {
			t.Errorf("%s: approve ended with %q", name, code)
		}
	}

	for name, run := range map[string]apptest.Result{"now": agent.Run("./now.sh now " + id), "silent": silently("silent")} {
		expectRefused(name)
		if apptest.Do(app, api.StopRun, api.RunRef{RunID: run.RunID}); len(survivors(app, name)) > 0 {
			t.Errorf("%s outlived Stop", name)
		}
	}

	silently("crash")
	app.Kill()
	expectRefused("crash")
	app.Start()
	if alive := survivors(app, "crash"); len(alive) > 0 || len(app.Pending()) != 1 {
		t.Errorf("%v outlived the next start, and %d requests wait", alive, len(app.Pending()))
	}
}

// The kernel names the process that connected, and here that one has exited when its child asks.
const exitedCaller = `
use IO::Socket::UNIX;
my $socket = IO::Socket::UNIX->new("$ENV{RUNBOARD_HOME}/owner.sock") or die $!;
my $caller = $$;
exit if fork;
select undef, undef, undef, 0.01 while -e "/proc/$caller";
my $body = qq({"id": "$ARGV[0]", "answer": "once"});
print $socket "POST /api/requests.answer HTTP/1.0\r\nContent-Length: " . length($body) . "\r\n\r\n$body";
open my $reply, ">", "reply.tmp";
print {$reply} readline $socket;
close $reply;
rename "reply.tmp", "reply";
`

func TestACallerThatHasExitedIsNotTheOwner(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "perl caller.pl")
	app.Write("caller.pl", exitedCaller)
	agent := app.Agent("claude")
	if got := agent.Run("perl caller.pl " + agent.Ask("touch canary").RequestID); got.Code() != 0 {
		t.Fatalf("%+v", got)
	}
	app.Eventually("it has its reply", func() bool { return app.Exists("reply") })
	if expectText(t, app.Read("reply"), "Only the owner"); len(app.Pending()) != 1 {
		t.Error("the request was answered")
	}
}
