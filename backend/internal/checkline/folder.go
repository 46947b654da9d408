package checkline

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// From gives the line that does from root what line does from dir. Both folders are absolute.
// The rules, the guards, the owner and the history then all see the folder, as part of the line.
func From(root, dir, line string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if root == dir || err != nil || len(file.Stmts) == 0 {
		return line // A line that is not valid is refused, wherever it starts.
	}
	first, isChain := firstOfChain(file)
	if !isChain {
		return enter(root, dir) + " && { " + line + "\n}"
	}
	// A chain that begins with its own cd needs only one, and may then be recognised as a check.
	if target, ok := cdTarget(first); ok {
		return line[:first.Pos().Offset()] + enter(root, join(dir, target)) + line[first.Cmd.End().Offset():]
	}
	return enter(root, dir) + " && " + line[file.Stmts[0].Pos().Offset():]
}

// Folder gives where a line that starts in root does its work: where its first command leads, if that is a plain cd.
func Folder(root, line string) string {
	if !strings.Contains(line, "cd") {
		return root
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return root
	}
	dir, _ := followLeadingCds(root, file.Stmts)
	return dir
}

// followLeadingCds follows statements for as long as each is a plain cd, and reports whether all were.
func followLeadingCds(dir string, stmts []*syntax.Stmt) (reached string, onlyCds bool) {
	for _, stmt := range stmts {
		target, isCd := cdTarget(stmt)
		both, _ := stmt.Cmd.(*syntax.BinaryCmd)
		block, _ := stmt.Cmd.(*syntax.Block)
		switch {
		case stmt.Background:
		case isCd:
			dir = join(dir, target)
		case both != nil && both.Op == syntax.AndStmt:
			dir, isCd = followLeadingCds(dir, []*syntax.Stmt{both.X, both.Y})
		case block != nil:
			dir, isCd = followLeadingCds(dir, block.Stmts)
		}
		if !isCd {
			return dir, false
		}
	}
	return dir, true
}

func enter(root, dir string) string {
	if inside, err := filepath.Rel(root, dir); err == nil && filepath.IsLocal(inside) {
		dir = inside
	}
	dir = filepath.ToSlash(dir)
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	quoted, _ := syntax.Quote(dir, syntax.LangBash) // It fails only for a NUL byte, which no folder's name holds.
	return "cd " + quoted
}

func join(dir, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}

// firstOfChain gives the first pipeline of a script that is only pipelines joined by &&.
// Nothing of such a script runs if a cd before it fails.
func firstOfChain(file *syntax.File) (first *syntax.Stmt, ok bool) {
	first = file.Stmts[0]
	if len(file.Stmts) > 1 || first.Background {
		return nil, false
	}
	for {
		both, _ := first.Cmd.(*syntax.BinaryCmd)
		switch {
		case both != nil && both.Op == syntax.OrStmt:
			return nil, false
		case both == nil || both.Op != syntax.AndStmt:
			return first, true
		}
		first = both.X
	}
}

// cdTarget gives the folder of a statement that is nothing but cd and one literal word.
func cdTarget(stmt *syntax.Stmt) (string, bool) {
	call, _ := stmt.Cmd.(*syntax.CallExpr)
	if call == nil || stmt.Negated || stmt.Background || len(stmt.Redirs)+len(call.Assigns) > 0 || len(call.Args) != 2 || call.Args[0].Lit() != "cd" {
		return "", false
	}
	literal := true
	syntax.Walk(call.Args[1], func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.Lit:
			literal = literal && !strings.ContainsAny(node.Value, `~*?[{\`)
		default:
			literal = false
		}
		return literal
	})
	if !literal {
		return "", false
	}
	target, err := expand.Literal(nil, call.Args[1])
	return target, err == nil && target != "" && !strings.HasPrefix(target, "-")
}
