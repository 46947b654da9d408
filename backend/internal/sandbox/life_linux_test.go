package sandbox

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"runboard/backend/proc"
)

// sleepers leaves two processes behind, one of which sheds its session and its environment.
func sleepers(word string) string {
	return fmt.Sprintf(`(exec -a %[1]s sleep 600) >/dev/null 2>&1 & setsid env -i /bin/bash -c 'exec -a %[1]s sleep 600' >/dev/null 2>&1 &`, word)
}

func TestStopEndsEveryProcessOfItsRunAndNoOther(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	ended, kept := rand.Text(), rand.Text()
	lingering, running := r.try(Request{}, sleepers(kept)), r.begin(Request{}, sleepers(ended)+`wait`)
	r.until("the children", func() bool { return processesWith(ended) == 2 && processesWith(kept) == 2 })
	running.Stop()
	r.equal(fmt.Sprint(processesWith(ended), processesWith(kept), lingering.Lingering()), "0 2 true")
	lingering.Stop()
	if nested {
		// The outer run's brand may keep this one from getting its own. The process then ends with the tree's last run.
		r.until("the children to end", func() bool { return processesWith(kept) == 0 })
	}
	r.equal(fmt.Sprint(processesWith(kept)), "0")
}

func TestAProcessThatShakesOffTheSupervisorEndsWithTheTreesLastRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	word := rand.Text()
	run := r.begin(Request{}, `(ulimit -x 0; `+sleepers(word)+`); read -r`)
	r.until("the children", func() bool { return processesWith(word) == 2 })
	run.Stop()
	r.until("the children to end", func() bool { return processesWith(word) == 0 })
}

func TestExitCodesAndMissingProgramsAreAsOutside(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.equal(fmt.Sprint(r.try(Request{}, `exit 7`).ExitCode(), r.try(Request{}, `kill -KILL $$`).ExitCode()), "7 137")
	r.equal(r.inside(`echo $0 $PWD; id -u; ls /proc/self/fd`), fmt.Sprintf("bash %s\n%d\n0\n1\n2\n3", r.project, os.Getuid()))
	_, err := r.Start(Request{Tree: r.project}, proc.Spec{Argv: []string{"no-such-program"}, Dir: r.project, Env: r.env})
	r.equal(fmt.Sprint(proc.StartFailureCode(err)), "127")
}

func TestAHolderEndsWhenIdleAndComesBackWhenNeeded(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{IdleTime: time.Nanosecond})
	word, holders := rand.Text(), func() int { return processesWith(r.folderFor(r.project)) }
	lingering := r.try(Request{}, sleepers(word))
	r.until("the children", func() bool { return processesWith(word) == 2 })
	lingering.tree.refresh()
	lingering.tree.closeIfIdle()
	r.equal(fmt.Sprint(holders(), processesWith(word)), "1 2")
	lingering.Stop()
	r.until("the holder to end", func() bool { return holders() == 0 })

	waiting := r.begin(Request{}, `echo ready; read -r`)
	r.untilPrinted(waiting, "ready")
	must(t, syscall.Kill(waiting.tree.cell.(*namespaces).holder.PID(), syscall.SIGKILL))
	r.await(waiting.Done(), "the run to end with its holder")
	r.equal(r.inside(`echo again`), "again")
}

const crashingAppArg = "crashing-app"

// crashingApp leaves a run behind, and waits to be killed.
func crashingApp(home string) {
	r := rigIn(nil, home, Options{})
	_, err := r.Start(Request{Tree: r.project}, proc.Spec{Argv: []string{"bash", "-c", sleepers(os.Getenv("WORD"))}, Dir: r.project, Env: r.env})
	fmt.Println(err)
	time.Sleep(patience)
	os.Exit(1)
}

func TestEverythingEndsWhenTheAppIsKilled(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	self, _ := os.Executable()
	app, word := exec.Command(self, crashingAppArg, r.home), rand.Text()
	app.Env = append(os.Environ(), "WORD="+word)
	output, _ := app.StdoutPipe()
	must(t, app.Start())
	defer app.Wait()         //nolint:errcheck // It is killed.
	defer app.Process.Kill() //nolint:errcheck // It may be dead already.
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "<nil>\n" {
		t.Fatal(line)
	}
	r.until("the children", func() bool { return processesWith(word) == 2 })
	must(t, app.Process.Kill())
	r.until("all to end", func() bool { return processesWith(word)+processesWith(r.folderFor(r.project)) == 0 })
	r.equal(r.inside(`echo recovered`), "recovered")
}

// This test is not parallel, because it changes where bubblewrap is looked for.
func TestNothingRunsUnlessTheSelfTestPasses(t *testing.T) {
	r := newRig(t, Options{})
	realPath := systemPath
	defer func() { systemPath = realPath }()
	systemPath = systemPath.With("PATH=" + r.home + "/bin")
	r.outside(`ln -s ` + realPath.Find("nsenter") + ` bin/nsenter`)
	for _, broken := range []struct{ script, cause string }{
		{"", "bubblewrap is not installed"},
		{`echo bubblewrap 0.6.1`, "bubblewrap 0.6.1 is too old"},
		// This one starts the program without confining its files.
		{`test "$1" = --version && exit; while test "$1" != --chdir; do shift; done; cd "$2"; shift 3; "$@"; exit`, "a write outside the working tree succeeded"},
	} {
		if broken.script != "" {
			r.outside("cat > bin/bwrap <<'END'\n#!/bin/sh\n" + broken.script + "\nEND\nchmod +x bin/bwrap")
		}
		status := r.Check(r.env)
		if status.Available || !strings.Contains(status.Cause, broken.cause) || status.Remedy == "" {
			t.Errorf("got %#v, want %s", status, broken.cause)
		}
		if _, err := r.Start(Request{Tree: r.project}, proc.Spec{Argv: []string{"true"}, Dir: r.project, Env: r.env}); !errors.Is(err, status) {
			t.Errorf("%s: Start gave %v", broken.cause, err)
		}
	}
	systemPath = realPath
	if status := r.Check(r.env); !status.Available {
		t.Error(status)
	}
	r.equal(r.outside(`ls -A | grep self-test || true; ls `+r.data+`/sandbox`), "")
}

func TestAFailedSelfTestNamesTheKernelsSetting(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		setting, value string
		err            error
		remedy         string
	}{
		{"user/max_user_namespaces", "0\n", syscall.ENOSPC, "user.max_user_namespaces"},
		{"kernel/unprivileged_userns_clone", "0\n", syscall.EPERM, "unprivileged_userns_clone=1"},
		{"kernel/apparmor_restrict_unprivileged_userns", "1\n", syscall.EACCES, "apparmor_parser"},
		{"kernel/apparmor_restrict_unprivileged_userns", "0\n", syscall.EPERM, "container"},
		{"user/max_user_namespaces", "100\n", syscall.ENOSYS, "5.12"},
	} {
		status := diagnoseWith(fstest.MapFS{c.setting: {Data: []byte(c.value)}}, cannotConfine(c.err))
		if status.Available || !strings.Contains(status.Remedy, c.remedy) {
			t.Errorf("%s = %s: got %#v", c.setting, c.value, status)
		}
	}
}

func BenchmarkUname(b *testing.B) {
	r := newRig(b, Options{Exits: map[string][]string{"git": {"push"}}})
	r.outside(`mkdir -p .ssh .gnupg .aws .claude .mozilla .config/gh; touch .claude.json .bash_history; echo _authToken=x > .npmrc; cp /etc/skel/.bashrc . || true`)
	confined := func(spec proc.Spec) (*proc.Process, error) {
		run, err := r.Start(Request{Tree: r.project}, spec)
		must(b, err)
		return run.Process, nil
	}
	for _, command := range []string{"uname", "git status"} {
		spec := proc.Spec{Path: r.env.Find(strings.Fields(command)[0]), Argv: strings.Fields(command), Dir: r.project, Env: r.env}
		measure := func(name string, start func(proc.Spec) (*proc.Process, error)) {
			once := func() {
				process, err := start(spec)
				must(b, err)
				<-process.Done()
				r.equal(fmt.Sprint(process.ExitCode()), "0")
			}
			once()
			b.Run(command+"/"+name, func(b *testing.B) {
				var times []time.Duration
				for b.Loop() {
					began := time.Now()
					once()
					times = append(times, time.Since(began))
				}
				// On a busy machine, the quickest runs say more than the mean.
				slices.Sort(times)
				b.ReportMetric(float64(times[len(times)/20].Microseconds()), "µs/p5")
			})
		}
		measure("bare", r.options.Supervisor.Start)
		measure("confined", confined)
	}
}
