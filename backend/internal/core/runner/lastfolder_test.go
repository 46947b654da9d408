package runner

import (
	"strings"
	"testing"
)

func TestTheFolderReportIsTakenOutHoweverItIsCut(t *testing.T) {
	const stream, want = "a\x00\x00MA b\x00MARK/the folder\x00late\x00M", "a\x00\x00MA blate\x00M"
	for size := 1; size <= len(stream); size++ {
		var passed strings.Builder
		catcher := &folderCatcher{to: &passed, mark: []byte("\x00MARK")}
		for at := 0; at < len(stream); at += size {
			_, _ = catcher.Write([]byte(stream[at:min(at+size, len(stream))]))
		}
		catcher.flush()
		if passed.String() != want || catcher.folder != "/the folder" {
			t.Errorf("in pieces of %d: passed %q, folder %q", size, passed.String(), catcher.folder)
		}
	}
}
