package policy

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// forLoop judges `for NAME in WORDS`. The other forms count or show a menu, and ask.
func (j *judge) forLoop(f frame, loop *syntax.ForClause, in dirs) {
	words, overWords := loop.Loop.(*syntax.WordIter)
	if !overWords || loop.Select || !words.InPos.IsValid() {
		j.ask(f, "is a loop that is not of the form `for NAME in WORDS`, which always asks")
		j.expansions(f, loop, in)
		return
	}
	for _, item := range words.Items {
		j.expansions(f, item, in)
	}
	j.declare(f, words.Name.Value)
	j.repeated(f, loop.Do, in)
}

// repeated judges the statements of a loop once, which is enough as long as each round starts in the same folder.
func (j *judge) repeated(f frame, stmts []*syntax.Stmt, in dirs) {
	f = f.deeper()
	for _, stmt := range stmts {
		out := j.statement(f, stmt, in)
		if slices.ContainsFunc(slices.Concat(out.ok, out.failed), func(dir string) bool { return !slices.Contains(in, dir) }) {
			j.ask(f.on(stmt), "changes folder inside a loop; put it in ( )")
		}
	}
}

// conditional judges every branch of an `if`, taken or not.
func (j *judge) conditional(f frame, clause *syntax.IfClause, in dirs) flow {
	f = f.deeper()
	ends := in
	for ; clause != nil; clause = clause.Else {
		tested := j.statements(f, clause.Cond, in)
		body := j.statements(f, clause.Then, tested.ok)
		in = tested.failed
		ends = j.either(f, j.either(f, ends, in), j.either(f, body.ok, body.failed))
	}
	return ends.unchanged()
}
