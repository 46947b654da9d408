package story

import (
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestARunOutsideTheSandboxHasNothingToUndo(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "touch made")
	result := app.Agent("agent").Run("touch made")
	outcome := app.CLI("undo", result.RunID)
	if outcome.Code != 1 || !strings.Contains(outcome.Stderr, "did not run in the sandbox") || !app.Exists("made") || result.Changed != nil {
		t.Errorf("got %+v after %+v", outcome, result)
	}
}

func TestSettingsWithoutTheSnapshotLimitKeepIt(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	settings := apptest.Do(app, api.GetSettings, api.None{})
	settings.SnapshotsMiB = 700
	apptest.Do(app, api.SaveSettings, settings)
	settings.SnapshotsMiB = 0
	if saved := apptest.Do(app, api.SaveSettings, settings); saved.SnapshotsMiB != 700 {
		t.Errorf("the limit became %d", saved.SnapshotsMiB)
	}
	settings.SnapshotsMiB = -1
	if _, err := apptest.Try(app, api.SaveSettings, settings); !api.IsCode(err, api.CodeInvalid) {
		t.Errorf("got %v", err)
	}
}
