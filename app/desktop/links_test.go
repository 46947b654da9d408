package desktop

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestALinkReachesTheSystemsOpenerWhole(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows opens links without a program that a test could stand in for.")
	}
	dir := t.TempDir()
	opened := filepath.Join(dir, "opened")
	for _, opener := range []string{"xdg-open", "open"} {
		if err := os.WriteFile(filepath.Join(dir, opener), []byte("#!/bin/sh\nprintf '%s' \"$@\" >\"$OPENED\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("OPENED", opened)
	for link, want := range map[string]string{
		"https://docs.example/~me/Go_(game);v=1?state=a~b*!$": "https://docs.example/~me/Go_(game);v=1?state=a~b*!$",
		"http://[::1]:8080/a%2Fb":                             "http://[::1]:8080/a%2Fb",
		`https://docs.example/?q="two words"é`:                "https://docs.example/?q=%22two%20words%22%C3%A9",
		"mailto:team@docs.example":                            "mailto:team@docs.example",
		"file:///tmp/notes.txt":                               "",
		"https:no-host":                                       "",
		"--help":                                              "",
	} {
		_ = os.Remove(opened)
		err := openLink(link)
		if got, _ := os.ReadFile(opened); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%s opened %q, %v", link, got, err)
		}
	}
}
