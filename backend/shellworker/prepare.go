package shellworker

import (
	"strconv"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// prepare mends a script where the interpreter would differ from Bash without saying so.
func (sh *shell) prepare(file *syntax.File) (err error) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			sh.functions.Store(node.Name.Value, true)
		case *syntax.Stmt:
			// The interpreter's own `time` reports on stdout, among the command's output.
			if timed, ok := node.Cmd.(*syntax.TimeClause); ok && timed.Stmt != nil {
				id := strconv.FormatInt(sh.timers.Add(1), 10)
				node.Cmd = &syntax.Block{Stmts: []*syntax.Stmt{statement(timeStart, id), timed.Stmt, statement(timeEnd, id)}}
			}
		case *syntax.CallExpr:
			// The interpreter would skip a command with too many words and call that success.
			for _, arg := range node.Args {
				if err == nil {
					err = checkBraces(*arg)
				}
			}
		}
		return err == nil
	})
	return err
}

func checkBraces(word syntax.Word) error {
	if !syntax.SplitBraces(&word) {
		return nil
	}
	for _, err := range expand.BracesSeq(&expand.Config{}, &word) {
		if err != nil {
			return err
		}
	}
	return nil
}

// statement is a command whose words are exactly argv.
func statement(argv ...string) *syntax.Stmt {
	call := &syntax.CallExpr{}
	for _, arg := range argv {
		call.Args = append(call.Args, &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: arg}}})
	}
	return &syntax.Stmt{Cmd: call}
}
