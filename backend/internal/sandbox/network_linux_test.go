package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"testing"

	"runboard/backend/internal/netproxy"
)

// public is an address for documentation. The tests' dialer never really dials it.
var public = netip.MustParseAddr("203.0.113.7")

// withInternet makes every name lead to a server of the test's own, and allows the hosts named.
func withInternet(options *Options, port *int, allowed string) {
	options.Resolve = func(context.Context, string) ([]netip.Addr, error) { return []netip.Addr{public}, nil }
	options.Dial = func(context.Context, string) (net.Conn, error) {
		return net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(*port))
	}
	options.Connect = func(_ context.Context, _ string, request netproxy.Request) error {
		if request.Host != allowed {
			return errors.New("the owner said no")
		}
		return nil
	}
}

func TestAConnectionWaitsForTheAnswerAboutItsOwnRun(t *testing.T) {
	t.Parallel()
	var options Options
	var port int
	withInternet(&options, &port, "")
	asked, answer := make(chan struct{}), make(chan struct{})
	options.Connect = func(_ context.Context, runID string, request netproxy.Request) error {
		if runID != "patient" {
			return fmt.Errorf("not for %s on port %d", runID, request.Port)
		}
		close(asked)
		<-answer
		return nil
	}
	r := newRig(t, options)
	r.needs("curl")
	port = r.server(says("served"))
	waiting := r.begin(Request{RunID: "patient"}, `curl -sS --proxytunnel http://a.example/`)
	r.await(asked, "the question")
	r.equal(r.with(Request{RunID: "other"}, `curl -sS http://a.example/`), "Runboard's sandbox blocked a.example: not for other on port 80")
	close(answer)
	r.await(waiting.Done(), "the download")
	r.equal(waiting.text(), "served")
	// There is no other way: the only interface is loopback.
	r.equal(r.inside(`tail -n +2 /proc/net/route; grep -c lo: /proc/net/dev`), "1")
}

const webServer = `node -e 'require("http").createServer((q, s) => { s.setHeader("content-type", "text/html"); s.end(process.argv[2]) })
	.listen(process.argv[1], process.argv[3], () => console.log("listening"))' `

func TestEachTreeHasALastingLocalhostThatIsForwardedToTheOwner(t *testing.T) {
	t.Parallel()
	var listening sync.Map
	r := newRig(t, Options{Listening: func(tree string, ports []Port) { listening.Store(tree, ports) }})
	r.needs("node", "curl")
	portsOf := func(tree string, count int) (ports []Port) {
		r.until("the ports to be reported", func() bool {
			stored, known := listening.Load(tree)
			ports, _ = stored.([]Port)
			return known && len(ports) == count
		})
		return ports
	}
	// Below the range that the system hands out, no other test takes the number by chance.
	number := 20000
	for free := []net.Listener(nil); free == nil; closeAll(free) {
		number++
		free = listenForOwner(number)
	}
	address := fmt.Sprintf("http://localhost:%d", number)
	card := r.worktree("card")
	first := r.try(Request{}, fmt.Sprintf(`%s %d main 127.0.0.1 > log & until grep -q listening log; do sleep 0.05; done`, webServer, number))
	r.equal(fmt.Sprint(portsOf(r.project, 1)), fmt.Sprint([]Port{{number, number}}))
	tooEarly := r.try(Request{Tree: card}, `curl -sS `+address)
	if blocks := tooEarly.Blocked(tooEarly.text()); tooEarly.ExitCode() == 0 || len(blocks) > 0 {
		t.Errorf("another tree's server was reached, or is suggested: %v", blocks)
	}
	r.untilPrinted(r.begin(Request{Tree: card}, fmt.Sprintf(`%s %d card`, webServer, number)), "listening")
	moved := portsOf(card, 1)[0]

	r.equal(r.inside(`curl -sS `+address), "main")
	r.equal(r.with(Request{Tree: card}, `curl -sS `+address), "card")
	r.equal(r.outside(fmt.Sprintf(`curl -sS %s http://localhost:%d`, address, moved.Owner)), "maincard")
	first.Stop()
	portsOf(r.project, 0)
	r.allFail(Request{}, `curl -sS `+address)
}

func TestAnOwnersPortIsClosedUntilItIsLetIn(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{Listening: func(_ string, ports []Port) { t.Errorf("reported %v", ports) }})
	r.needs("curl")
	port := r.server(says("database"))
	fetch := fmt.Sprintf(`curl -sS http://localhost:%d`, port)
	r.allFail(Request{}, fetch)
	granted := r.begin(Request{Ports: []int{port}}, fetch+`; read -r`)
	r.untilPrinted(granted, "database")
	r.equal(fmt.Sprint(granted.tree.forwardPorts()), "[]")
	granted.Stop()
	r.until("the port to close", func() bool { return r.try(Request{}, fetch).ExitCode() != 0 })
}

func TestAFailedRunSaysWhatWasBlocked(t *testing.T) {
	t.Parallel()
	var options Options
	var port int
	withInternet(&options, &port, "allowed.example")
	r := newRig(t, options)
	r.needs("curl", "node")
	port = r.server(says("served"))
	r.outside(`mkdir -p other .ssh; touch .ssh/id .pypirc .bashrc; echo _authToken=x > .npmrc; echo 'password x' > .netrc`)
	for line, want := range map[string]string{
		`curl -fsS http://allowed.example https://denied.example`:        "host denied.example;",
		`/usr/bin/touch ~/other/file`:                                    "folder " + r.home + "/other;",
		`touch ../other/file`:                                            "folder " + r.home + "/other;",
		`echo x > ../other/file`:                                         "folder " + r.home + "/other;",
		`echo x >> ~/.bashrc`:                                            "outside outside;",
		`mkdir -p ~/.tool/state`:                                         "folder " + r.home + "/.tool;",
		`node -e 'fs.writeFileSync(os.homedir() + "/other/a b", "")'`:    "folder " + r.home + "/other;",
		fmt.Sprintf(`curl -sS localhost:%d`, port):                       fmt.Sprintf("port localhost:%d;", port),
		fmt.Sprintf(`node -e 'net.connect(%d, "127.0.0.1")'`, port):      fmt.Sprintf("port localhost:%d;", port),
		`echo npm error code E401`:                                       "sign-in " + r.home + "/.npmrc;",
		`git config core.pager less`:                                     "outside outside;",
		`cat ~/.ssh/id`:                                                  "outside outside;",
		`cat ~/missing; echo "FAIL: wanted 401 apples in /usr/share/a."`: "",
	} {
		failed, got := r.try(Request{}, line), ""
		for _, block := range failed.Blocked(failed.text()) {
			got += fmt.Sprintf("%s %s;", block.Kind, block.Need)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q, from:\n%s", line, got, want, failed.text())
		}
	}
}
