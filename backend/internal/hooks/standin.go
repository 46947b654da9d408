package hooks

import (
	"fmt"
	"regexp"

	"runboard/backend/api"
)

// Gemini CLI runs no tool hook when it speaks the Agent Client Protocol. It does find bash on its PATH,
// so an agent that is started from a card gets a stand-in for bash there, which sends each line to the gate.

// GeminiShell gives the script of that stand-in. It passes any other use on to bash, and makes the
// file reached whenever it takes a line, by which Runboard sees that Gemini CLI still uses it.
func (r Route) GeminiShell(bash, reached, card string) string {
	return fmt.Sprintf(`#!/bin/sh
case "$1 $2" in "-c shopt -u "*) ;; *) exec %s "$@" ;; esac
: >%s
line=$(%s=%s %s "$2") || exit 125
eval "exec $line"
`, quote(bash), quote(reached), CardVariable, quote(card), join(r.hookWords(Gemini, "--shell", "--")...))
}

// RewriteScript gives the call of `runboard exec` for what Gemini CLI passed to bash in dir. The model's line
// is taken out of the frame that Gemini CLI puts round it. A frame that is not known goes to the gate whole.
func (c Call) RewriteScript(dir, script string) (string, error) {
	frame := regexp.MustCompile(`(?s)^shopt -u [a-z ]+; _bgpids_file=[^\n]*\n\(\n  trap [^\n]* EXIT\n(.*)\n\)\n__code=\$\?\nexit \$__code$`)
	if parts := frame.FindStringSubmatch(script); parts != nil {
		script = parts[1]
	}
	place, err := c.placeOf(event{Dir: dir})
	if err != nil {
		return "", err
	} else if place.Root == "" {
		return "", fmt.Errorf("%s is in no open project, so this line did not run.", dir)
	}
	words, err := c.execWords(script, place, api.TerminalAgent{Name: Title(c.Agent), Card: c.Getenv(CardVariable)}, "")
	return join(append(words, "--", script)...), err
}
