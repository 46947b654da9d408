//go:build unix

package checkline

import "testing"

func TestFromRunsNoPartOfALineInTheWrongFolder(t *testing.T) {
	for _, test := range []struct{ dir, line, want, folder string }{
		{"/p", "a; b", "a; b", "/p"},
		{"/p/web", "# why\na | b && c", "cd web && a | b && c", "/p/web"},
		{"/p/web", "a || b", "cd web && { a || b\n}", "/p/web"},
		{"/p/web", "a || b && c", "cd web && { a || b && c\n}", "/p/web"},
		{"/p/web", "a &", "cd web && { a &\n}", "/p/web"},
		{"/p/web", "cd src; a", "cd web && { cd src; a\n}", "/p/web/src"},
		{"/p/web", `cd "../a b" && a`, "cd 'a b' && a", "/p/a b"},
		{"/p/web", "cd ~ && a", "cd web && cd ~ && a", "/p/web"},
		{"/p/web", "cd $X && a", "cd web && cd $X && a", "/p/web"},
		{"/p/-x", "a", "cd ./-x && a", "/p/-x"},
		{"/q/$(a)", "a", "cd '/q/$(a)' && a", "/q/$(a)"},
		{"/p/web", "a; }; { b", "a; }; { b", "/p"},
	} {
		got := From("/p", test.dir, test.line)
		if folder := Folder("/p", got); got != test.want || folder != test.folder {
			t.Errorf("%q from %s: got %q in %s", test.line, test.dir, got, folder)
		}
	}
}
