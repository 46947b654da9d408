package sandbox

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestGoTestWorksInside(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.needs("go")
	// The machine's build cache spares the test from compiling the standard library.
	cache := askTool("go", "env", "GOCACHE")
	r.env = r.env.With("CGO_ENABLED=0", "GOCACHE="+cache)
	output := r.inside(`go mod init tiny; echo "package tiny; const Folder = \"$PWD\"" > tiny.go
		echo 'package tiny; import "testing"; func TestTemp(t *testing.T) { t.TempDir() }' > tiny_test.go; go test -vet=off`)
	if !strings.Contains(output, "PASS") {
		t.Error(output)
	}
	built := r.inside(`go list -export -f '{{.Export}}' && test -f "$(go list -export -f '{{.Export}}')"`)
	if _, err := os.Stat(built); err == nil || !strings.HasPrefix(built, cache) {
		t.Errorf("%s reached the owner's cache, or was built elsewhere", built)
	}
}

func TestNpmInstallsFromARegistryThroughTheProxy(t *testing.T) {
	t.Parallel()
	var options Options
	var port int
	withInternet(&options, &port, "npm.example")
	r := newRig(t, options)
	r.needs("npm")
	r.outside(`mkdir package; echo '{"name":"tiny","version":"1.0.0"}' > package/package.json; echo 'console.log("installed")' > package/index.js
		tar czf tiny.tgz package; printf 'registry=http://npm.example/\n//npm.example/:_authToken=s3cret\nupdate-notifier=false\n' > .npmrc`)
	port = r.server(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.Header.Get("Authorization") != "":
			t.Error("the owner's token was sent")
		case request.URL.Path == "/tiny.tgz":
			http.ServeFile(w, request, r.home+"/tiny.tgz")
		default:
			fmt.Fprint(w, `{"name":"tiny","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":{"name":"tiny","version":"1.0.0","dist":{"tarball":"http://npm.example/tiny.tgz"}}}}`)
		}
	})
	r.equal(r.inside(`echo {} > package.json; npm install --no-audit tiny >log 2>&1 || cat log; node -e 'require("tiny")'`), "installed")
}

func TestPythonsVenvAndMultiprocessingWorkInside(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.needs("python3")
	r.equal(r.inside(`python3 -m venv --without-pip .venv; . .venv/bin/activate
		python -c 'import multiprocessing as m, sys
with m.Pool(2) as pool, m.Manager() as manager: print(manager.list(pool.map(abs, [-1, -2])), sys.prefix[-5:])'`), "[1, 2] .venv")
}

func TestCargoBuildsInside(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.needs("cargo", "cc")
	// With a scratch home, rustup's stand-in for cargo would not find the toolchain.
	toolchain := askTool("rustc", "--print", "sysroot")
	if toolchain == "" {
		t.Skip("Rust has no toolchain")
	}
	r.env = r.env.With("PATH=" + toolchain + "/bin:" + r.env.Get("PATH"))
	r.equal(r.inside(`cargo init -q --name tiny; cargo build -q; target/debug/tiny`), "Hello, world!")
}

func TestHeadlessChromiumReachesADevServerInside(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.needs("chromium", "node")
	r.untilPrinted(r.begin(Request{}, webServer+`3000 '<script>document.write("sum " + 6 * 7)</script>'`), "listening")
	output := r.inside(`chromium --headless --disable-gpu --disable-background-networking $(test $UID = 0 && echo --no-sandbox) --dump-dom http://localhost:3000`)
	if !strings.Contains(output, "sum 42") {
		t.Error(output)
	}
}

func askTool(name string, args ...string) string {
	output, _ := exec.Command(name, args...).Output()
	return strings.TrimSpace(string(output))
}

// lendRust links Rust's toolchain out of root's home.
func lendRust(dir string) []string {
	root := askTool("rustc", "--print", "sysroot")
	if !strings.Contains(root, "toolchains") || exec.Command("cp", "-al", root+"/bin", root+"/lib", dir).Run() != nil {
		return nil
	}
	return []string{"PATH=" + dir + "/bin:" + os.Getenv("PATH")}
}

// lendGoCache links the entries of root's build cache into folders that belong to the tests' user.
func lendGoCache(dir string) []string {
	const script = `mkdir "$1"; cp -al "$0"/?? "$1"; chown 65534:65534 "$1" "$1"/??`
	_ = exec.Command("sh", "-c", script, askTool("go", "env", "GOCACHE"), dir+"/go-build").Run() // What is missing gets built.
	return []string{"GOCACHE=" + dir + "/go-build"}
}
