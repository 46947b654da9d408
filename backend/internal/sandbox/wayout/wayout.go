// Package wayout carries a single command's call from inside the sandbox to the app.
//
// For each program that may need the outside, a small shell script of that name
// stands first on a run's PATH. It either goes straight on to the real program,
// or starts this program as a messenger, which hands the app its arguments, its
// folder, its environment and its three standard files, and waits for the answer.
//
// The scripts are a convenience and no defence. A call that avoids them, by an
// absolute path or a PATH of its own, simply stays confined. Everything in a
// Message is the caller's claim.
package wayout

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Arg is the first argument that makes the program a messenger.
const Arg = "__sandbox-call"

// TokenVariable holds the token that tells the app which run is calling.
const TokenVariable = "RUNBOARD_SANDBOX"

// Message is a call from inside.
type Message struct {
	Token string
	Argv  []string
	Dir   string
	Env   []string
}

// Answer settles a call. The zero Answer lets the program run inside.
type Answer struct {
	// Settled means that the caller prints Text on its stderr and exits with Code.
	Settled bool
	Code    int
	Text    string
}

// insideArg, as a script's first argument, makes it go on to the real program without asking.
const insideArg = "--runboard-inside"

// script looks only at what follows its own folder on PATH. Otherwise it and another such wrapper would
// find each other for ever. Its variables have odd names so that they replace none that the caller exported.
const script = `#!/bin/sh
if [ "$1" = ` + insideArg + ` ]; then shift; else
%[1]s
fi
set -f
IFS=:
case :$PATH: in *:%[3]s:*) _runboard_past= ;; *) _runboard_past=yes ;; esac
for _runboard_dir in $PATH; do
	_runboard_program=${_runboard_dir:-.}/%[2]s
	if [ "$_runboard_program" -ef "$0" ]; then
		_runboard_past=yes
	elif [ "$_runboard_past" ] && [ -f "$_runboard_program" ] && [ -x "$_runboard_program" ]; then
		exec "$_runboard_program" "$@"
	fi
done
exec %[4]s "$@"
`

// WriteScripts fills dir with a script for each program. A program with words asks the app only when one of
// its arguments is such a word, and one without always asks. find gives the real program, for a caller that
// found the script on its own PATH and starts it with another.
func WriteScripts(dir, messenger, socket string, programs map[string][]string, find func(name string) string) error {
	err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700))
	quote := func(separator string, words ...string) string {
		quoted := make([]string, len(words))
		for i, word := range words {
			var failure error
			quoted[i], failure = syntax.Quote(word, syntax.LangPOSIX)
			err = errors.Join(err, failure)
		}
		return strings.Join(quoted, separator)
	}
	for name, words := range programs {
		path := filepath.Join(dir, name)
		ask := "exec " + quote(" ", messenger, Arg, socket, path) + ` "$@"`
		if len(words) > 0 {
			ask = fmt.Sprintf("for _runboard_word do\n\tcase $_runboard_word in %s) %s ;; esac\ndone", quote("|", words...), ask)
		}
		text := fmt.Sprintf(script, ask, quote("", name), quote("", dir), quote("", find(name)))
		err = errors.Join(err, writeProgram(path, text))
	}
	return err
}
