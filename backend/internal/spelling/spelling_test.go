package spelling

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"id", "name", "requires", "limit", "timeout_seconds"}
	for typed, want := range map[string]string{
		"require": "requires", "required": "requires", "Requires": "requires", "reqiures": "requires",
		"limits": "limit", "naem": "name", "timeoutSeconds": "timeout_seconds", "timeout-second": "timeout_seconds", "ID": "id",
		"requires": "", "color": "", "if": "", "note": "", "": "",
	} {
		if got, found := Nearest(typed, known...); got != want || found != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", typed, got, found, want)
		}
	}
}

func TestWarningNamesBothKeys(t *testing.T) {
	if got, want := Warning("require", "requires"), `The key "require" is ignored. Did you mean "requires"?`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Warning("color", "requires"); got != "" {
		t.Errorf("an unrelated key got the warning %q", got)
	}
}
