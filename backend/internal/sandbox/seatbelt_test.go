package sandbox

import (
	"slices"
	"strings"
	"testing"

	"runboard/backend/internal/sandbox/layout"
)

func TestASeatbeltProfileOrdersItsRulesAndKeepsPathsOutOfItsText(t *testing.T) {
	const tree = `/data/a") (allow default) ("`
	argv := profile{closedPorts: []int{5432}, callSocket: "/tmp/calls", rules: layout.New([]layout.Rule{
		{Kind: layout.ReadOnly, Path: tree + "/.git"}, {Kind: layout.Writable, Path: tree}, {Kind: layout.Hidden, Path: "/data"},
	})}.arguments()
	parameters, text := argv[:len(argv)-1], argv[len(argv)-1]
	want := []string{"sandbox-exec", "-D", "P0=/data", "-D", "P1=" + tree, "-D", "P2=" + tree + "/.git", "-D", "P3=/tmp/calls", "-p"}
	if !slices.Equal(parameters, want) {
		t.Errorf("got %q", parameters)
	}
	if strings.Contains(text, "allow default") || strings.Count(text, "(") != strings.Count(text, ")") {
		t.Error(text)
	}
	// The last rule that matches decides, so each of these must follow the one before.
	for _, rule := range []string{
		`(deny default)`, `(allow network-outbound (remote ip "localhost:*"))`,
		`(deny file-read-data file-write* network-outbound (subpath (param "P0")))`, `file-write* network-bind network-outbound (subpath (param "P1")))`,
		`(deny file-write* (subpath (param "P2")))`, `(deny network-outbound (remote ip "localhost:5432"))`,
	} {
		_, rest, found := strings.Cut(text, rule)
		if !found {
			t.Fatalf("no %s in what is left:\n%s", rule, text)
		}
		text = rest
	}
}
