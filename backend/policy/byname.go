package policy

import (
	"os"
	"path/filepath"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/internal/exits"
)

// withExitsByName turns `/usr/bin/git push` into `git push` if that name leads to the same file.
// The sandbox catches a command by its name, so only then can it leave without the rest of its line.
func withExitsByName(line string, scope Scope) string {
	file, err := parse(line)
	if err != nil {
		return line
	}
	var paths []span
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			return true
		}
		args := make([]word, len(call.Args))
		for i, arg := range call.Args {
			args[i] = readArgument(arg)
		}
		at := 0
		if wrapper, wraps := unwrap(args); wraps && wrapper.Kind != WrapShell {
			at = wrapper.Inner
		}
		path := call.Args[at].Lit()
		if filepath.IsAbs(path) && exits.Needed(asCalled(args[at:])) && isSameFile(path, LookPath(filepath.Base(path), scope)) {
			paths = append(paths, span{int(call.Args[at].Pos().Offset()), int(call.Args[at].End().Offset())})
		}
		return true
	})
	slices.SortFunc(paths, func(a, b span) int { return b.from - a.from })
	for _, path := range paths {
		line = line[:path.from] + filepath.Base(line[path.from:path.to]) + line[path.to:]
	}
	return line
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
