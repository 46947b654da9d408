package worktree

import "testing"

func TestANameSaysItsTitleOnce(t *testing.T) {
	for _, c := range [][3]string{
		{"TASK-7", "Fix the login", "task-7-fix-the-login"},
		{"fix-the-login", "Fix the login", "fix-the-login"},
		{"fix-the-login-2", "Fix the login!", "fix-the-login-2"},
		{"fix-the", "Fix the login", "fix-the"},
		{"the-cafes-menu", "The café's menu", "the-cafes-menu"},
		{"fix", "Fixtures", "fix-fixtures"},
	} {
		if got := nameFor(c[0], c[1]); got != c[2] {
			t.Errorf("%q, %q: got %q", c[0], c[1], got)
		}
	}
}
