package story

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
)

const internalCore = "runboard/backend/internal/core"

// importsOf gives each package under backend with all that it depends on.
func importsOf(t *testing.T) map[string][]string {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "runboard/backend/...").Output()
	apptest.Must(t, err)
	imports := map[string][]string{}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		imports[paths[0]] = paths[1:]
	}
	return imports
}

func TestTheCoreStandsAboveTheCapabilitiesAndTheInboxKnowsNoProcess(t *testing.T) {
	t.Parallel()
	imports := importsOf(t)
	inCore := func(path string) bool { return strings.HasPrefix(path, internalCore) }
	for path, deps := range imports {
		if layerOf(strings.TrimPrefix(path, "runboard/")) == 1 && !inCore(path) && slices.ContainsFunc(deps, inCore) {
			t.Errorf("the capability %s depends on the core", path)
		}
	}
	inbox, listed := imports[internalCore+"/inbox"]
	if !listed || slices.Contains(inbox, "runboard/backend/proc") || slices.Contains(inbox, internalCore+"/runner") {
		t.Errorf("the inbox depends on %v", inbox)
	}
}

func TestTheArchitecturePageNamesEveryPackage(t *testing.T) {
	t.Parallel()
	page := (&apptest.App{Project: "../.."}).Read("docs/architecture.md")
	for path := range importsOf(t) {
		if name := path[strings.LastIndex(path, "/")+1:]; !strings.Contains(page, "`"+name+"`") && !strings.Contains(page, "/"+name+"`") {
			t.Errorf("docs/architecture.md does not name %s", path)
		}
	}
}
