package mcpconfig

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runboard/backend/api"
)

func TestATokenIsTakenWhole(t *testing.T) {
	// The stretch in «» is the token. Each case is a command with its arguments, or a variable.
	for _, words := range [][]string{
		{"db", "--password=«a&b;c»"}, {"db", "--password=«two words?'»"}, {"db", "--password", "«a&b;c»"}, {"db", `--password="«a b»"`},
		{"db", "--password", "--verbose"}, {"db", "--password=«$uper»"}, {"db", "--password=«123»"}, {"db", "--password=«{ab}c»"},
		{"db", "Server=x;Password=«two words»;"}, {"db", "Password=«two words»;User Id=sa"}, {"db", "--conn=Password=«a b»;Server=x"},
		{"db", "Server=x; Password = «a;b&c»; Encrypt=true"}, {"db", "Driver={SQL};PWD={«a;b=c»};UID=sa"}, {"db", `Server=x;Password="«a;""b=c»";`},
		{"db", "host=x password=«a&b;c» user=y"}, {"db", "password='«a b»' user=y"}, {"db", "jdbc:x://h;user=a;password=«b&c d»"},
		{"db", "https://x.example/?token=«a;b»&page=2"}, {"db", "mysql://app:«a/b@c»@db/shop"}, {"db", "app:«p@ss»@tcp(db:3306)/shop"},
		{"db", "https://x.example:8443/@scope/name"}, {"db", `{"user": "a", "password": "«a \"b»", "n": 1}`},
		{"docker", "run", "-e", "MYSQL_PWD=«a b;c=d»", "image"}, {"docker", "--env=DB_PASS=«a b;c=d»"}, {"remote", "--header", "Cookie: «a=1; b=2»"},
		{"db --password=«a&b;c» -v"}, {`db --password "«two words»" -v`}, {"db", "TOKEN=«abcdef» and ${OTHER}"},
		{"DB_PASSWORD", "«$uper»"}, {"DB_PASSWORD", "«%uper%»"}, {"DB_PASSWORD", "$DB_PASSWORD"}, {"MYSQL_PWD", "«s3cret»"}, {"DBPASS", "«-abc»"},
		{"DB_PW", "«/x9»"}, {"PWD", "/home/é"}, {"BYPASS", "cache"}, {"PASSWORD_FILE", "pw.txt"}, {"ASK_PASSWORD", "false"},
		{"CONNECTION", "Password=«two words»;"}, {"OPTS", "--password=«a&b;c» --verbose"},
		// What is masked is not shown for acceptance, so it never takes in a command.
		{"sh", "-c", "TOKEN=«abcdef»;other"}, {"sh", "-c", "--", "--password=«abc»|other"}, {"node", "-e", "token=«abcdef»;other()"},
		{"cmd", "/c", "db", "--password=«abc»&other"}, {"bash -c 'TOKEN=«abcdef»;other'"}, {"sh", "-c", `db --token="$(other)" --password=$lower`},
	} {
		plain := strings.Split(strings.NewReplacer("«", "", "»", "").Replace(strings.Join(words, "\n")), "\n")
		spec := api.ServerSpec{Command: plain[0], Args: plain[1:]}
		if plain[0] == strings.ToUpper(plain[0]) {
			spec = api.ServerSpec{Command: plain[0], Env: map[string]string{plain[0]: plain[1]}}
		}
		found := replaceTokens(spec, func(_ place, _, value string) string { return "«" + value + "»" })
		got := append([]string{found.Command}, found.Args...)
		for _, value := range found.Env {
			got = append(got, value)
		}
		if fmt.Sprint(got) != fmt.Sprint(words) {
			t.Errorf("got %q, want %q", got, words)
		}
	}
}

func TestASecondListGetsItsOwnToken(t *testing.T) {
	w := newWorld(t, nil)
	w.save(api.ServerEdit{Kind: api.ServerPut, Name: "notes", Spec: remote("first-token"), Destination: api.DestinationPrivate})
	w.save(api.ServerEdit{Kind: api.ServerPut, Name: "notes", Spec: remote("second-token"), Destination: api.DestinationProject})
	same(t, w.resolve("notes").Spec.Headers["Authorization"], "Bearer first-token")
	w.save(api.ServerEdit{Kind: api.ServerRemove, Name: "notes"})
	same(t, w.resolve("notes").Spec.Headers["Authorization"], "Bearer second-token")

	// A second token does not take the name of one that the entry keeps.
	spec := w.entry("notes").Spec
	spec.URL = "https://tools.example/?token=third-token"
	w.save(api.ServerEdit{Kind: api.ServerPut, Name: "notes", Replace: "notes", Spec: &spec})
	same(t, w.resolve("notes").Spec.Headers["Authorization"], "Bearer second-token")
	same(t, w.resolve("notes").Spec.URL, spec.URL)
}

func TestAnyValueCanBeMarkedAsSecret(t *testing.T) {
	w := newWorld(t, nil)
	spec := api.ServerSpec{Transport: "stdio", Command: "db", Args: []string{"--verbose", "--pin=4711-0815", "${HOST}/room-7", "known-value"},
		Env: map[string]string{"API_KEY": "plain-token", "DOOR": "open sesame", "REGION": "eu"}}
	draft := api.ServerDraft{Edits: []api.ServerEdit{{Kind: api.ServerPut, Name: "db", Spec: &spec, Destination: api.DestinationProject}}}
	keychain := Keychain{Stored: w.stored, Holds: func(text string) bool { return text == "known-value" }}
	plan, err := w.PlanDraft(w.Options, draft, keychain)
	same(t, err, nil)
	var offered []string
	for _, value := range plan.Preview.Values {
		offered, draft.Marked = append(offered, value.Field+" "+value.Text), append(draft.Marked, value.ID)
	}
	same(t, offered, []string{"argument --pin 4711-0815", "argument /room-7", "env DOOR open sesame", "env REGION eu"})

	draft.Marked = draft.Marked[:3]
	plan, err = w.PlanDraft(w.Options, draft, keychain)
	same(t, err, nil)
	same(t, plan.Save(), nil)
	for _, secret := range plan.Secrets {
		w.secrets[secret.Name] = secret.Value
		same(t, strings.Contains(fmt.Sprint(plan.Preview, w.text(".mcp.json")), secret.Value), false)
	}
	same(t, w.entry("db").Spec.Args, []string{"--verbose", "--pin=${DB_PIN}", "${HOST}${DB_TOKEN}", "${DB_TOKEN_2}"})
	same(t, w.entry("db").Spec.Env, map[string]string{"API_KEY": "${DB_API_KEY}", "DOOR": "${DB_DOOR}", "REGION": "eu"})
	same(t, []any{w.resolve("db").Spec.Args, w.resolve("db").Spec.Env}, []any{spec.Args, spec.Env})
}

func TestAWeakPasswordIsHiddenOnlyInItsPlace(t *testing.T) {
	w := newWorld(t, map[string]string{".mcp.json": `{"mcpServers": {"postgres": {"command": "postgres", "args": ["db://app:postgres@db"], "env": {"PGPASSWORD": "postgres"}}}}`})
	form := Redact(w.entry("postgres").Spec)
	preview := w.save(api.ServerEdit{Kind: api.ServerPut, Name: "postgres", Replace: "postgres", Spec: &form}).Preview
	const old = `-{"mcpServers": {"postgres": {"command": "postgres", "args": ["db://app:[secret]@db"], "env": {"PGPASSWORD": "[secret]"}}}}`
	same(t, strings.Contains(preview.Files[0].Diff, old), true)
	same(t, strings.Contains(preview.Warnings[0], "is not masked in output"), true)
}

func TestMovingValuesNeverChangesWhatAServerGets(t *testing.T) {
	pieces := []string{"--password", "Password", "token", "=", ":", ";", "&", "?", " ", `"`, "'", "{", "}", "$", `\`, "é", "a1", "x://", "@", "/", "Bearer ", "${HOST}"}
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 9).Draw(t, "pieces"), "")
	})
	w := newWorld(t, nil)
	w.env["HOST"] = "db.example"
	rapid.Check(t, func(t *rapid.T) {
		spec := api.ServerSpec{Transport: "stdio", Command: "db", Args: rapid.SliceOfN(text, 1, 3).Draw(t, "args"), Env: map[string]string{"V": text.Draw(t, "env")}}
		draft := api.ServerDraft{Edits: []api.ServerEdit{{Kind: api.ServerPut, Name: "db", Spec: &spec}}}
		plan, err := w.PlanDraft(w.Options, draft, Keychain{Stored: w.stored})
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range plan.Preview.Values {
			if rapid.Bool().Draw(t, "marked") {
				draft.Marked = append(draft.Marked, value.ID)
			}
		}
		if plan, err = w.PlanDraft(w.Options, draft, Keychain{Stored: w.stored}); err != nil {
			t.Fatal(err)
		}
		variables := Variables{Places: w.Places, Secret: func(name string) (string, api.SecretSource, error) {
			for _, secret := range plan.Secrets {
				if secret.Name == name {
					return secret.Value, api.SecretFromProject, nil
				}
			}
			return "", "", nil
		}}
		saved := plan.Written[0]
		typed := saved
		typed.Spec = spec
		got, want := saved.Resolve(variables).Spec, typed.Resolve(variables).Spec
		if fmt.Sprintf("%q %q", got.Args, got.Env) != fmt.Sprintf("%q %q", want.Args, want.Env) {
			t.Fatalf("saved as %q %q, which gives %q %q", saved.Spec.Args, saved.Spec.Env, got.Args, got.Env)
		}
	})
}
