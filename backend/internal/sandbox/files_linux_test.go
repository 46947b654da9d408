package sandbox

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"runboard/backend/proc"
)

func TestARunWritesOnlyToItsTreeAndTheTemporaryFolder(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.outside(`mkdir other; echo theirs > other/file`)
	shared := t.TempDir()
	r.equal(r.inside(`echo a > new; echo b > `+shared+`/note; echo c > /dev/shm/c; cat ~/other/file`), "theirs")
	r.equal(r.outside(`cat project/new `+shared+`/note; git -C project status --short --ignored`), "a\nb\n?? new")
	r.allFail(Request{}, `echo x > ~/other/file`, `touch ~/new`, `rm ~/other/file`, `ln -s ~/other/file link; echo x > link`,
		`ln ~/other/file hard`, `mv ~/project ~/moved`, `touch `+r.data+`/x`)
	r.equal(r.inside(`grep -E 'CapEff|NoNewPrivs' /proc/self/status | tr -d '\t0'`), "CapEff:\nNoNewPrivs:1")
}

func TestCachesStartWarmAndKeepARunsWritesFromTheOwner(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.env = r.env.With("GOCACHE=" + r.home + "/odd,name")
	r.outside(`mkdir -p .cache/tool .npm odd,name; echo warm | tee .cache/tool/entry .npm/entry odd,name/entry`)
	const entries = ` ~/.cache/tool/entry ~/.npm/entry $GOCACHE/entry`
	r.equal(r.inside(`cat`+entries+`; echo changed | tee`+entries+` >/dev/null`), "warm\nwarm\nwarm")
	r.equal(r.outside(`cat`+entries), "warm\nwarm\nwarm")
	r.equal(r.with(Request{Tree: r.worktree("card")}, `cat ~/.npm/entry`), "warm")

	r.find(r.project).close()
	r.equal(r.inside(`cat ~/.npm/entry`), "changed")
	must(t, r.Forget(r.project))
	r.equal(r.inside(`cat ~/.npm/entry`), "warm")
}

func TestCredentialsAndTheDataFolderAreHidden(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	card, other := r.worktree("card"), r.worktree("other")
	r.outside(`mkdir -p dotfiles/ssh .config/gh .mozilla .cache/huggingface .local/share/keyrings .cargo; ln -s dotfiles/ssh .ssh
		echo s3cret | tee .ssh/id .config/gh/hosts.yml .mozilla/cookies .claude.json .cache/huggingface/token .local/share/keyrings/login \
			.cargo/credentials.toml .netrc ` + r.data + `/runboard.db ` + other + `/file
		echo 'export API_TOKEN="s3cret"' > .bashrc
		git -C project remote add origin https://me:s3cret@git.example.com/repo`)
	r.env = r.env.With("GH_TOKEN=s3cret", "PIP_INDEX_URL=https://me:s3cret@pypi.example.com", "PLAIN=kept")
	const search = `grep -rl s3cret ~ /proc/[0-9]*/environ 2>/dev/null || true`
	request := Request{Tree: card, Assignments: []string{"MY_TOKEN=own"}}
	r.equal(r.with(request, search+`; echo $PLAIN $MY_TOKEN $PIP_INDEX_URL; git remote get-url origin; ls ..`),
		"kept own https://pypi.example.com\nhttps://git.example.com/repo\ncard")

	r.outside(`mkdir .aws; echo s3cret > .aws/credentials; echo s3cret > new; mv new .claude.json`)
	r.equal(r.with(request, search), "")
	// A folder that is granted shows nothing that was hidden below it.
	request.Folders = []string{r.home}
	r.equal(r.with(request, search+`; touch ~/granted`), "")
	r.allFail(request, `touch ~/.ssh/authorized_keys`, `touch ~/project/.git/hooks/pre-commit`)
}

func TestASignInIsWithheldUntilItIsOffered(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.outside(`printf 'registry=https://npm.example.com/\n//npm.example.com/:_authToken=s3cret\n' > .npmrc; mkdir .ssh; echo key > .ssh/id`)
	r.env = r.env.With("NPM_TOKEN=t0ken")
	const show = `cat ~/.npmrc; ls ~/.ssh; echo $NPM_TOKEN`
	r.equal(r.with(Request{SignIns: []string{r.home + "/.npmrc", "NPM_TOKEN", r.home + "/.ssh"}}, show),
		"registry=https://npm.example.com/\n//npm.example.com/:_authToken=s3cret\nt0ken")
	r.equal(r.inside(show), "registry=https://npm.example.com/")
}

func TestAGrantedFolderIsWritableForThatRunAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.outside(`mkdir .ssh elsewhere; ln -s elsewhere link`)
	r.with(Request{Folders: []string{r.home + "/out/new"}}, `echo made > ~/out/new/file`)
	r.equal(r.outside(`cat out/new/file`), "made")
	r.allFail(Request{}, `touch ~/out/new/file`)
	for _, folder := range []string{r.home + "/.ssh", r.home + "/link", r.data, r.project + "/.git/hooks", "relative", "/", "/proc"} {
		_, err := r.Start(Request{Tree: r.project, Folders: []string{folder}}, proc.Spec{Argv: []string{"true"}, Dir: r.project, Env: r.env})
		if err == nil || !strings.Contains(err.Error(), folder) {
			t.Errorf("%s: got %v", folder, err)
		}
	}
}

func TestTheOwnersSocketsAndProcessesAreHidden(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	shared, err := os.MkdirTemp("", "sockets")
	must(t, err)
	defer os.RemoveAll(shared)
	listen := func(path string) {
		listener, err := net.Listen("unix", path)
		must(t, err)
		t.Cleanup(func() { _ = listener.Close() })
	}
	listen(shared + "/agent")
	listen(r.home + "/daemon")
	r.outside(`test -S daemon -a -S ` + shared + `/agent`)
	r.allFail(Request{}, `test -S ~/daemon`, `test -S `+shared+`/agent`, `rm `+shared+`/agent`, fmt.Sprintf(`grep -q -- -test. /proc/%d/cmdline`, os.Getpid()))
	r.equal(r.inside(`ls /run`), "sandbox")

	waiting := r.begin(Request{}, `echo ready; read -r; while test -S `+shared+`/later; do sleep 0.05; done; test -e `+shared+`/later`)
	r.untilPrinted(waiting, "ready")
	listen(shared + "/later")
	fmt.Fprintln(waiting.Stdin)
	r.await(waiting.Done(), "a new socket to be hidden from a run that had started")
	r.equal(fmt.Sprint(waiting.ExitCode()), "0")
}

func TestTheLinesOwnVariablesTakeEffectOnlyInside(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	smuggling := Request{Tree: r.project, Assignments: []string{"A=1\x00--bind\x00/\x00/"}}
	if _, err := r.Start(smuggling, proc.Spec{Argv: []string{"true"}, Dir: r.project, Env: r.env}); err == nil {
		t.Error("a variable with a NUL was taken")
	}
	r.env = r.env.With("LD_PRELOAD=/no/owners.so")
	for library, request := range map[string]Request{"owners.so": {}, "lines.so": {Assignments: []string{"LD_PRELOAD=/no/lines.so"}}} {
		// Each program that starts with the variable complains once.
		if output := r.with(request, `:`); strings.Count(output, library) != 1 {
			t.Errorf("more than bash tried to load %s:\n%s", library, output)
		}
	}
}
