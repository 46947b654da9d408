//go:build unix

package board

import (
	"strings"
	"syscall"
	"testing"

	"runboard/backend/api"
)

// onFullDisk runs a change while no file may grow past size. The limit is the whole process's, so its callers are not parallel.
func onFullDisk(p project, size uint64, change func() error) error {
	var usual syscall.Rlimit
	p.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	p.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: usual.Max}))
	defer func() { p.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()
	return change()
}

func TestChangeThatAFullDiskRefusesIsNotMade(t *testing.T) {
	const room, history = 1 << 20, historyDir + "/a/index.jsonl"
	tooMuch := strings.Repeat("x", room)
	p := newProject(t, places[0].path, ticket("a", "Doing", ""), history, "{}\n")
	for _, change := range []func() error{
		func() error { return p.Update(p.card("a"), Edit{Station: "Done"}, Event{Summary: tooMuch}) },
		func() error { return p.Update(p.card("a"), Edit{Body: &tooMuch}, Event{Summary: "Edited"}) },
		func() error { _, err := p.tryCreate(Draft{Title: "b", Body: tooMuch}); return err },
		func() error {
			_, err := p.Create(p.Refresh(), Draft{Title: "b"}, func(string) bool { return false }, Event{Summary: tooMuch})
			return err
		},
	} {
		refused(t, onFullDisk(p, room, change), api.CodeUnavailable)
		equal(t, []any{p.text(places[0].path), p.text(history), len(p.Refresh().Cards), p.exists(historyDir + "/b")},
			[]any{ticket("a", "Doing", ""), "{}\n", 1, false})
	}

	var kept []File
	p.must(p.Delete(p.edit("a", Edit{Body: &tooMuch}), func(files []File) error { kept = files; return nil }))
	refused(t, onFullDisk(p, room, func() error { return p.Restore(kept) }), api.CodeUnavailable)
	p.must(p.Restore(kept))
}
