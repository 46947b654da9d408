package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// heredocText gives the text of $(cat <<'EOF' … EOF), which is how agents pass a commit message.
func heredocText(part syntax.WordPart) (string, bool) {
	subst, ok := part.(*syntax.CmdSubst)
	if !ok || len(subst.Stmts) != 1 || subst.TempFile || subst.ReplyVar {
		return "", false
	}
	stmt := subst.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Negated || stmt.Background || len(stmt.Redirs) != 1 || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" {
		return "", false
	}
	redirect := stmt.Redirs[0]
	if redirect.N != nil || !slices.ContainsFunc(redirect.Word.Parts, isQuoted) {
		return "", false
	}
	body, ok := heredocBody(redirect)
	return strings.TrimRight(body, "\n"), ok
}

// heredocBody gives a heredoc's lines, if it expands nothing.
func heredocBody(redirect *syntax.Redirect) (string, bool) {
	if redirect.Op != syntax.Hdoc && redirect.Op != syntax.DashHdoc {
		return "", false
	}
	if redirect.Hdoc == nil {
		return "", true
	}
	body := redirect.Hdoc.Lit()
	if redirect.Op == syntax.Hdoc || body == "" {
		return body, body != ""
	}
	var untabbed strings.Builder
	for line := range strings.Lines(body) {
		untabbed.WriteString(strings.TrimLeft(line, "\t"))
	}
	return untabbed.String(), true
}

func isQuoted(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return !ok || strings.Contains(lit.Value, `\`)
}
