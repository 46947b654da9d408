package connections

import (
	"strings"
	"testing"

	"runboard/backend/api"
)

// Only the app with a window keeps running without its port.
func TestConnectIsRefusedWhileTheAppLacksItsPort(t *testing.T) {
	const taken = "The address is already in use by another program."
	s := &service{Parts: Parts{Status: func() api.Status { return api.Status{Running: true, ListenError: taken} }}}
	input := api.ConnectInput{Agent: "claude"}
	_, previewed := s.preview(t.Context(), input)
	for _, err := range []error{previewed, s.apply(t.Context(), input)} {
		if !api.IsCode(err, api.CodeUnavailable) || !strings.Contains(err.Error(), taken) {
			t.Errorf("got %v", err)
		}
	}
}

func TestDoctorWarnsOnlyOfAProgramThatIsNeeded(t *testing.T) {
	for optional, want := range map[string]api.Health{"rg": api.HealthOK, "gh": api.HealthWarning} {
		var f findings
		f.checkEnvironment(api.Environment{Programs: []api.Program{{Name: "rg"}}, Optional: []string{optional}})
		if got := f.Checks[1]; got.Health != want || !strings.Contains(got.Detail, "rg") {
			t.Errorf("with %s optional, got %+v", optional, got)
		}
	}
}
