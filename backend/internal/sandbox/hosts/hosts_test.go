//go:build unix

package hosts

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
)

func TestHostsComeFromTheRemotesAndTheOwnersTools(t *testing.T) {
	home := t.TempDir()
	env := layout.Env{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GOPROXY=https://go.example|http://127.0.0.1:3141,direct", "GOSUMDB=sums.example+key", "PIP_INDEX_URL=https://me:x@py-index.example/simple"}
	prepare := exec.Command("sh", "-ec", `git init -q project; cd project
		git remote add a git@code.example:team/app.git; git remote add b https://Mirror.example/app; git remote add c ../local.git
		echo registry=https://planted.example > .npmrc; cd
		printf 'registry=https://npm.example/\n@team:registry=https://team.example/\n' > .npmrc
		index=.cargo/registry/index/index.example-0123456789abcdef; mkdir -p $index; echo '{"dl": "https://files.example/crates"}' > $index/config.json`)
	prepare.Dir, prepare.Env = home, env
	if output, err := prepare.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	supervisor, err := proc.NewSupervisor(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer supervisor.Close()

	found := map[string][]string{}
	for _, offer := range Find(t.Context(), supervisor, home+"/project", env) {
		for _, tool := range offer.Tools {
			found[tool] = append(found[tool], offer.Host)
		}
	}
	want := map[string][]string{
		"git": {"code.example", "mirror.example"}, "cargo": {"files.example", "index.example"},
		"go": {"go.example", "localhost:3141", "sums.example"}, "npm": {"npm.example", "team.example"}, "pip": {"py-index.example"},
	}
	for tool, hosts := range want {
		isAbsent := tool == "pip" && env.Find("pip3") == "" || tool == "npm" && env.Find("npm") == ""
		if !isAbsent && !slices.Equal(found[tool], hosts) {
			t.Errorf("%s: got %q, want %q", tool, found[tool], hosts)
		}
	}
}
