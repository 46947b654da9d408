package story

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/secrets/keyringtest"
)

func TestAnotherUserNeedsTheToken(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can start a process as another user")
	}
	app := apptest.New(t)
	app.Env = append(app.Env, keyringtest.Start(t)...)
	app.Start()
	app.Allow("touch", "echo")
	nobody, arguments := &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}, `{"command":"touch canary"}`
	token := strings.TrimSpace(app.MustCLI("token"))
	for _, sent := range []string{"", token + "x"} {
		if got := callFrom(t, app, "/", nobody, arguments, sent); !strings.HasPrefix(got.Error, "401") || app.Exists("canary") {
			t.Errorf("with the token %q: %+v", sent, got)
		}
	}
	app.Restart()
	if got := callFrom(t, app, "/", nobody, `{"command":"echo `+token+`"}`, token); got.Stdout != "[secret]\n" {
		t.Errorf("with the token: %+v", got)
	}
	if strings.Contains(app.Read(app.Data+"/runboard.db")+app.Read(app.Data+"/runboard.db-wal"), token) {
		t.Error("the token is in the database")
	}
}
