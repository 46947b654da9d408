package actions

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var fragments = []string{
	"'", `"`, `\`, "$", "`", " ", "\n", "\r", "\t", ";", "&", "|", "#", "*", "?", "~", "!", "{", "}", ",", "(", ")", "<", ">", "=", "-", "2", "a", "é", "\x01", "\x7f",
	"$(touch canary)", "`touch canary`", "; touch canary;", "{x}", "{y}", "$V", "\\\n",
}

// parts are pieces of a word in shell, with the text that each stands for.
var parts = [][2]string{
	{`{x}`, `{x}`}, {`{y}`, `{y}`}, {`"{x}"`, `{x}`}, {`'{y}'`, `{y}`}, {`"a {x}{y} b"`, `a {x}{y} b`}, {`'"{x}$V'`, `"{x}$V`},
	{`"'{y}'"`, `'{y}'`}, {`"$V{x}"`, `v{x}`}, {`$V{y}`, `v{y}`}, {`"\{x}"`, `\{x}`}, {`"\\{y}"`, `\{y}`}, {`'\{x}'`, `\{x}`}, {`\\{x}`, `\{x}`},
	{`"\"{x}\""`, `"{x}"`}, {`\'{y}`, `'{y}`}, {`é`, `é`}, {`"${V}"`, `v`}, {`{z}`, `{z}`}, {"a\\\n{x}", `a{x}`}, {"\"\n{y}\"", "\n{y}"},
	{`"$(printf '%s.' {x})"`, `{x}.`}, {`"$(printf '%s.' "{y}")"`, `{y}.`}, {`$'\''`, `'`}, {"\"`echo '\\\"'`\"", `"`},
}

// Bash itself is the judge: each argument must arrive as the template's text with the values put in.
func TestValuesStayDataInBash(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	value := func() (text string) {
		for range random.IntN(6) {
			text += fragments[random.IntN(len(fragments))]
		}
		return text
	}
	var lines []string
	var wanted [][]string
	for round := range 600 {
		values := map[string]string{"x": value(), "y": value()}
		put := strings.NewReplacer("{x}", values["x"], "{y}", values["y"])
		a := withX(`printf '%s\0'`)
		argv := []string{"printf", `%s\0`}
		var want []string
		for range 1 + random.IntN(3) {
			var source, text string
			for range 1 + random.IntN(3) {
				part := parts[random.IntN(len(parts))]
				source, text = source+part[0], text+part[1]
			}
			a.Command, argv, want = a.Command+" "+source, append(argv, text), append(want, put.Replace(text))
		}
		if round%5 == 0 {
			a.Argv = argv
		}
		filled, err := Fill(a, values, nil, "")
		if err != nil || a.Argv != nil && !slices.Equal(filled.Argv[2:], want) {
			t.Fatalf("%s: %+v, %v", a.Command, filled, err)
		}
		lines, wanted = append(lines, filled.Line), append(wanted, want)
	}

	bash := exec.Command("bash", "--noprofile", "--norc")
	bash.Dir = t.TempDir()
	bash.Env = []string{"HOME=" + bash.Dir, "PATH=" + os.Getenv("PATH"), "V=v"}
	bash.Stdin = strings.NewReader(strings.Join(lines, "\nprintf END\n"))
	output, err := bash.Output()
	results := strings.Split(string(output), "END")
	for i, result := range results {
		if want := strings.Join(wanted[i], "\x00") + "\x00"; result != want {
			t.Fatalf("%q\ngave %q\nwant %q", lines[i], result, want)
		}
	}
	if made, _ := os.ReadDir(bash.Dir); err != nil || len(results) != len(lines) || len(made) > 0 {
		t.Errorf("%v after %d lines; files made: %v", err, len(results), made)
	}
}

func FuzzFill(f *testing.F) {
	for _, part := range parts {
		f.Add("p "+part[0], "a'b")
	}
	f.Fuzz(func(t *testing.T, command, value string) {
		filled, err := Fill(withX(command), map[string]string{"x": value}, &CardValues{}, "")
		if err == nil && !strings.Contains(command, "{") && filled.Line != command {
			t.Errorf("%q became %q", command, filled.Line)
		}
	})
}
