package checkline

import (
	"reflect"
	"testing"
)

func TestSplitFindsTheCommand(t *testing.T) {
	for text, want := range map[string]Line{
		"npm test 2>&1":                  {Command: "npm test", MergesErrors: true},
		"npm test 2>&1|tail -20;":        {Command: "npm test", MergesErrors: true, Filters: []string{"tail -20"}, Rest: "tail -20"},
		"CI=1 npm test |& tail # quiet":  {Command: "CI=1 npm test", MergesErrors: true, Filters: []string{"tail"}, Rest: "tail"},
		"make | grep 'a|b' | head":       {Command: "make", Filters: []string{"grep 'a|b'", "head"}, Rest: "grep 'a|b' | head"},
		"(make && make test) 2>&1 | cat": {Command: "make && make test", MergesErrors: true, Filters: []string{"cat"}, Rest: "cat"},
		"{ make; } | cat":                {Command: "make", Filters: []string{"cat"}, Rest: "cat"},
		`cd "/my repo" && make`:          {Dir: "/my repo", Command: "make"},
		"cd web && make | cat":           {Dir: "web", Command: "make", Filters: []string{"cat"}, Rest: "cat"},
	} {
		got, ok := Split(text)
		if !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, ok)
		}
	}
}

func TestSplitLeavesOtherLinesAlone(t *testing.T) {
	for _, text := range []string{
		"make; true", "! make | cat", "make | cat &", "make > out | cat", "make 2>/dev/null", "true && make | cat",
		"cd $HOME && make", "cd ~ && make", `cd "$x" && make`, "make | cat |& cat", "make | cat <<END\nx\nEND", "make |", "2>&1",
	} {
		if got, ok := Split(text); ok {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
