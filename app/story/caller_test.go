package story

import (
	"encoding/json"
	"os/exec"
	"syscall"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

const postScript = `
const [url, body, token] = process.argv.slice(1);
const headers = { "Content-Type": "application/json", ...(token && { Authorization: "Bearer " + token }) };
fetch(url, { method: "POST", headers, body }).then(async (response) => {
  const { result, error } = await response.json();
  console.log(result?.content[0].text ?? JSON.stringify({ error: response.status + " " + error.message }));
});`

func commandCall(arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_command","arguments":` + arguments + `}}`
}

// callFrom calls run_command from a process of its own, which has dir as its
// working directory and, if user is set, runs as that user.
func callFrom(t *testing.T, app *apptest.App, dir string, user *syscall.SysProcAttr, arguments string, token ...string) (result api.RunResult) {
	t.Helper()
	command := exec.Command("node", append([]string{"-e", postScript, app.URL, commandCall(arguments)}, token...)...)
	command.Dir, command.Env, command.SysProcAttr = dir, app.Env, user
	outcome := app.Run(command)
	if err := json.Unmarshal([]byte(outcome.Stdout), &result); err != nil {
		t.Fatalf("%v: %+v", err, outcome)
	}
	return result
}
