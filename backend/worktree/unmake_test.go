package worktree

import (
	"path/filepath"
	"testing"
)

func TestAWorktreeThatWasCutOffIsMadeAgainUnderItsName(t *testing.T) {
	for name, c := range map[string]struct{ left, want string }{
		"nothing":         {`true`, "runboard-card"},
		"a locked name":   {`touch .git/refs/heads/runboard-card.lock`, "runboard-card"},
		"its branch":      {`git branch runboard-card`, "runboard-card"},
		"half of it":      {`git worktree add -q --lock --no-checkout -b runboard-card "$dir"; touch .git/worktrees/card/index.lock`, "runboard-card"},
		"all of it":       {`git worktree add -q -b runboard-card "$dir"`, "runboard-card"},
		"somebody's work": {`git worktree add -q -b runboard-card "$dir"; cd "$dir"; echo 8 >> code; save`, "runboard-card\nrunboard-card-2"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t, "")
			parent := filepath.Join(w.home, "trees")
			begun, err := w.Repository.Name(t.Context(), parent, "card", "Card", "")
			if err != nil {
				t.Fatal(err)
			}
			w.sh(w.Root, "dir='"+begun.Dir+"'; "+c.left)
			if err := w.Unmake(t.Context(), begun); err != nil {
				t.Fatal(err)
			}
			tree, err := w.Create(t.Context(), parent, "card", "Card")
			if err != nil {
				t.Fatal(err)
			}
			w.prints(w.Root, "git for-each-ref --format='%(refname:short)' 'refs/heads/runboard-*'", c.want)
			w.prints(tree.Dir, "git status --porcelain", "")
		})
	}
}
