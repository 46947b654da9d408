package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
	"runboard/backend/proc"
	"runboard/backend/secrets"
)

func start(t testing.TB, spec api.ServerSpec, words ...string) *Server {
	t.Helper()
	supervisor, err := proc.NewSupervisor(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	masker := secrets.NewMasker()
	masker.Add("known-token")
	target := Target{Spec: spec, Words: words, Root: t.TempDir(), LoginEnv: []string{"PATH=" + os.Getenv("PATH"), "TERM=dumb", "SHELL_TOKEN=private"}}
	s := (&Hub{Supervisor: supervisor, Masker: masker}).Start("test", nil, func() (Target, error) { return target, nil }, func() {})
	t.Cleanup(func() {
		<-s.Stop()
		supervisor.Close()
	})
	return s
}

func scripted(t testing.TB, habits ...string) (*Server, hubtest.Journal) {
	journal := hubtest.NewJournal(t)
	return start(t, api.ServerSpec{Transport: api.TransportStdio, Command: "node", Args: append([]string{hubtest.Scripted()}, habits...),
		Env: map[string]string{"JOURNAL": string(journal), "API_TOKEN": "known-token"}}), journal
}

func try(ctx context.Context, s *Server, name, arguments string, report func(Progress)) (Answer, error) {
	tools := s.Settled(ctx).Tools
	at := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })
	if at < 0 {
		return Answer{}, fmt.Errorf("no tool %s: %w", name, s.Status().Fault)
	}
	return s.Call(ctx, tools[at], json.RawMessage(arguments), report)
}

func call(t testing.TB, s *Server, name, arguments string) string {
	t.Helper()
	answer, err := try(t.Context(), s, name, arguments, func(Progress) {})
	if err != nil {
		t.Fatal(err)
	}
	return string(answer.Result)
}

func has(t testing.TB, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			t.Errorf("%.600q lacks %q", text, part)
		}
	}
}

func TestEverythingOverEachTransport(t *testing.T) {
	for name, spec := range map[string]func(*testing.T) api.ServerSpec{
		"stdio": func(t *testing.T) api.ServerSpec {
			return api.ServerSpec{Transport: api.TransportStdio, Command: "node", Args: []string{hubtest.Reference(t, "everything")}}
		},
		"http": func(t *testing.T) api.ServerSpec {
			url, _, _ := hubtest.Everything(t, "streamableHttp", 0)
			return api.ServerSpec{Transport: api.TransportHTTP, URL: url}
		},
		"sse by fallback": func(t *testing.T) api.ServerSpec {
			url, _, _ := hubtest.Everything(t, "sse", 0)
			return api.ServerSpec{Transport: api.TransportHTTP, URL: url}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, spec(t))
			has(t, call(t, s, "get-sum", `{"a": 2, "b": 3}`), "is 5")
			has(t, call(t, s, "get-tiny-image", `{}`), `"mimeType":"image/png"`)
			var reports atomic.Int32
			_, err := try(t.Context(), s, "trigger-long-running-operation", `{"duration": 0.06, "steps": 3}`, func(Progress) { reports.Add(1) })
			if err != nil || reports.Load() != 3 {
				t.Fatalf("%d reports, %v", reports.Load(), err)
			}
		})
	}
}

func TestAServerGetsOnlyWhatItsEntryNames(t *testing.T) {
	t.Parallel()
	script := hubtest.Reference(t, "everything")
	s := start(t, api.ServerSpec{Transport: api.TransportStdio, Command: "node " + script, Env: map[string]string{"NAMED": "yes"}, UnsetEnv: []string{"TERM"}}, "node", script)
	env := call(t, s, "get-env", `{}`)
	if has(t, env, "NAMED", "PATH"); strings.Contains(env, "SHELL_TOKEN") || strings.Contains(env, "TERM") {
		t.Fatal(env)
	}
}

func TestBannersPagesAndUnknownFields(t *testing.T) {
	t.Parallel()
	s, _ := scripted(t, "noisy", "paged")
	has(t, call(t, s, "odd.name", `{}`), `{"content":[{"type":"future","size":1}],"_meta":{"kept":true}}`)
	if tools := s.Status().Tools; len(tools) != 10 {
		t.Fatalf("%d tools", len(tools))
	}

	s, _ = scripted(t, "banner")
	has(t, call(t, s, "echo", `{"n":9007199254740993}`), "9007199254740993")
	has(t, call(t, s, "leak", `{}`), "token [secret]")
	hubtest.Await(t, "stderr", func() bool { return strings.Contains(s.Stderr(), "token [secret]") })
	has(t, s.Stderr(), "Welcome!", `"msg":"ready"`)
	answer, _ := try(t.Context(), s, "refuse", `{}`, nil)
	has(t, answer.Error, "-32050", "No.", "retry")
}

func TestADeadServerComesBackAndNoCallIsRepeated(t *testing.T) {
	t.Parallel()
	s, journal := scripted(t)
	pending := make(chan error)
	go func() {
		_, err := try(t.Context(), s, "hang", `{}`, nil)
		pending <- err
	}()
	hubtest.Await(t, "the call", func() bool { return journal.Count("call hang") == 1 })
	_, err := try(t.Context(), s, "die", `{}`, nil)
	has(t, err, "status 3", "out of luck")
	has(t, <-pending, "status 3")
	call(t, s, "echo", `{}`)
	if want := "start\ncall hang\ncall die\nstart\ncall echo\n"; journal.String() != want {
		t.Fatal(journal.String())
	}
	_, err = try(t.Context(), s, "huge", `{}`, nil)
	has(t, err, "32 MiB")
	call(t, s, "echo", `{}`)
}

func TestCancellationAndChangedTools(t *testing.T) {
	t.Parallel()
	s, journal := scripted(t)
	before := s.Settled(t.Context()).Tools[0]
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = try(ctx, s, "hang", `{}`, nil) }()
	hubtest.Await(t, "the call", func() bool { return journal.Count("call hang") == 1 })
	cancel()
	hubtest.Await(t, "the cancellation", func() bool { return journal.Count("cancelled") == 1 })

	call(t, s, "change", `{}`)
	hubtest.Await(t, "the new list", func() bool { return s.Status().Tools[0].Digest != before.Digest })
	_, err := s.Call(t.Context(), before, nil, nil)
	has(t, err, "was not called")
}

func TestStopEndsAStubbornTree(t *testing.T) {
	t.Parallel()
	s, journal := scripted(t, "stubborn")
	var leader, child int32
	_, _ = fmt.Sscanf(call(t, s, "pid", `{}`), `{"content":[{"type":"text","text":"%d"`, &leader)
	_, _ = fmt.Sscanf(journal.String(), "start\nchild %d", &child)
	<-s.Stop()
	for _, pid := range []int32{leader, child} {
		status, err := (&process.Process{Pid: pid}).Status()
		if pid == 0 || err == nil && status[0] != process.Zombie {
			t.Errorf("process %d is %v", pid, status)
		}
	}
}

func TestStartupFaults(t *testing.T) {
	t.Parallel()
	for want, spec := range map[string]api.ServerSpec{
		`"no-such-program" was not found`:            {Command: "no-such-program"},
		"does not exist":                             {Command: "node", Cwd: "nowhere"},
		"did not answer within 200ms":                {Command: "node", Args: []string{hubtest.Scripted(), "silent"}, StartupTimeoutMS: 200},
		"It last printed: Error: Cannot find module": {Command: "node", Args: []string{"no-such-script.js"}},
		"status 7. It last printed: no [secret]":     {Command: "sh", Args: []string{"-c", "echo no known-token >&2; exit 7"}},
	} {
		spec.Transport = api.TransportStdio
		has(t, start(t, spec).Settled(t.Context()).Fault, want)
	}
}

func TestSharedNames(t *testing.T) {
	long := strings.Repeat("x", 60)
	tools := []Origin{{"a.b", "t"}, {"a_b", "t"}, {"a b", "u"}, {"s", long + "1"}, {"s", long + "2"}, {"p__q", "r"}, {"p", "q__r"}}
	names, seen := SharedNames(tools), map[string]bool{}
	for _, tool := range tools {
		name := names[tool]
		if seen[name] || len(name) > 52 || unsafeInName.MatchString(name) || !strings.HasPrefix(name, NamePrefix(tool.Server)) {
			t.Errorf("%v is %q", tool, name)
		}
		seen[name] = true
	}
	if names[tools[1]] != "a_b__t" || names[tools[2]] != "a_b__u" {
		t.Error(names)
	}
}
