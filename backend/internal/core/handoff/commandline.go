package handoff

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	acp "github.com/coder/acp-go-sdk"
	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
	"runboard/backend/policy"
)

func quote(words ...string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		var err error
		if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return "", api.Errorf(api.CodeInvalid, "A command cannot hold a null byte.")
		}
	}
	return strings.Join(quoted, " "), nil
}

// commandLine spells a request as the line that does the same, so that the policy judges all of it and no argument,
// value or folder is read as shell. Some agents send a whole line as the command, with no arguments: that stays a line.
func commandLine(request acp.CreateTerminalRequest, scope policy.Scope) (string, error) {
	var err error
	word := func(words ...string) string {
		quoted, failed := quote(words...)
		err = cmp.Or(err, failed)
		return quoted
	}
	var enter, assignments string
	if dir := *cmp.Or(request.Cwd, new("")); dir != "" {
		if inside, failed := filepath.Rel(scope.Root, dir); failed == nil && filepath.IsLocal(inside) {
			dir = inside
		}
		if !filepath.IsAbs(dir) {
			dir = "./" + filepath.ToSlash(dir)
		}
		if dir != "./." {
			enter = "cd " + word(dir) + " && "
		}
	}
	for _, variable := range request.Env {
		if !syntax.ValidName(variable.Name) {
			return "", api.Errorf(api.CodeInvalid, "%.80q is not the name of an environment variable.", variable.Name)
		}
		if !slices.Contains(scope.Env, variable.Name+"="+variable.Value) {
			assignments += variable.Name + "=" + word(variable.Value) + " "
		}
	}
	switch isLine := len(request.Args) == 0 && strings.ContainsAny(request.Command, " \t\n;|&<>") && policy.LookPath(request.Command, scope) == ""; {
	case !isLine:
		line := enter + assignments + word(append([]string{request.Command}, request.Args...)...)
		return line, err
	case assignments != "":
		enter += "export " + assignments + "&& "
	case enter == "":
		return request.Command, err
	}
	return enter + "{ " + request.Command + "\n}", err
}
