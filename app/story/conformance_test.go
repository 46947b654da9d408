package story

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
)

// The other scenarios call fixture tools, prompts and resources that only the suite's own server has.
var conformanceScenarios = map[string][]string{
	"2025-11-25": {"server-initialize", "ping", "tools-list", "dns-rebinding-protection", "server-sse-multiple-streams"},
	"2026-07-28": {"tools-list", "dns-rebinding-protection", "server-sse-multiple-streams", "http-header-validation", "server-stateless"},
}

// These checks of server-stateless call such fixture tools too, and report that they could not.
var checksThatNeedFixtures = []string{
	"sep-2575-server-rejects-undeclared-capability",
	"sep-2575-missing-capability-http-400",
	"sep-2575-http-server-no-independent-requests-on-stream",
	"sep-2575-server-no-log-without-loglevel",
}

// This one warns that nothing was announced after it called a fixture tool to change the list.
// TestBridgePassesListChangesOn makes a real change.
const listChangeCheck = "sep-2575-server-sends-tools-list-changed-on-subscription"

// conformanceSuite gives the command that runs the official suite.
func conformanceSuite(t *testing.T) (node, script string) {
	missing := t.Skipf
	if os.Getenv("CI") != "" {
		missing = t.Fatalf
	}
	script, _ = filepath.Abs("../../build/conformance/node_modules/@modelcontextprotocol/conformance/dist/index.js")
	if _, err := os.Stat(script); err != nil {
		missing("The conformance suite is not installed. Run `npm ci` in build/conformance.")
	}
	node, err := exec.LookPath(cmp.Or(os.Getenv("RUNBOARD_NODE22"), "node"))
	if err != nil || exec.Command(node, "-e", "process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)").Run() != nil {
		missing("The conformance suite needs Node 22 or later. Put it on PATH, or name the program in RUNBOARD_NODE22.")
	}
	return node, script
}

func TestConformance(t *testing.T) {
	t.Parallel()
	node, script := conformanceSuite(t)
	app := apptest.Started(t)
	for revision, scenarios := range conformanceScenarios {
		for _, scenario := range scenarios {
			t.Run(revision+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				results := t.TempDir()
				suite := exec.Command(node, script, "server", "--url", app.URL, "--spec-version", revision, "--scenario", scenario, "--timeout", "120000", "-o", results)
				suite.Dir, suite.Env = app.Project, app.Env
				output, err := suite.CombinedOutput()
				reports, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
				if len(reports) != 1 {
					t.Fatalf("the suite wrote no report: %v\n%s", err, output)
				}
				var checks []struct{ ID, Status, ErrorMessage string }
				apptest.Must(t, json.Unmarshal([]byte(app.Read(reports[0])), &checks))
				passed := 0
				for _, check := range checks {
					switch {
					case check.Status == "SUCCESS":
						passed++
					case slices.Contains(checksThatNeedFixtures, check.ID) && strings.HasPrefix(check.ErrorMessage, "Not testable"):
					case check.ID == listChangeCheck && strings.HasPrefix(check.ErrorMessage, "Mutated the tool list"):
					case check.Status == "FAILURE" || check.Status == "WARNING":
						t.Errorf("%s: %s: %s", check.ID, check.Status, check.ErrorMessage)
					}
				}
				if t.Logf("%d checks passed", passed); passed == 0 {
					t.Errorf("nothing was checked:\n%s", output)
				}
			})
		}
	}
}
