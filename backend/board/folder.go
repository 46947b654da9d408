package board

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"runboard/backend/api"
	"runboard/backend/fingerprint/stamp"
	"runboard/backend/textfile"
)

// MaxSize is the largest card that is read or written.
const MaxSize = 4 << 20

// Folder is the board of one project. It is not safe for concurrent use.
type Folder struct {
	// PickHolder, if set, picks which of the cards that have one id, if any, gets
	// that id as its key. Otherwise the first does: the file that is named after the id.
	PickHolder func(sharing []*Card) *Card

	root  string
	brief bool
	files map[string]cardFile
	moves map[string]lastMove
	board *Board
}

type cardFile struct {
	stamp stamp.Stamp
	card  *Card
}

// Open reads nothing yet.
func Open(root string) *Folder {
	return &Folder{root: root, moves: map[string]lastMove{}, board: &Board{}}
}

func (f *Folder) abs(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

// Refresh rereads the files that changed. It answers the same pointer for as long as none does.
func (f *Folder) Refresh() *Board { return f.refresh(func(place) bool { return true }) }

// RefreshAt is Refresh for a watcher, which knows the absolute paths under which something changed.
func (f *Folder) RefreshAt(paths []string) *Board {
	changed := map[string]bool{}
	for _, name := range paths {
		relative, _ := filepath.Rel(f.root, name)
		changed[filepath.ToSlash(relative)] = true
	}
	return f.refresh(func(at place) bool {
		for end := len(at.path); end > 0; end = strings.LastIndexByte(at.path[:end], '/') {
			if changed[at.path[:end]] {
				return true
			}
		}
		return at.linked
	})
}

func (f *Folder) refresh(suspect func(place) bool) *Board {
	l, problems := findLayout(f.root)
	config, configProblems := f.readConfig(f.board.Config)
	places, listProblems := f.list(l)
	problems = slices.Concat(problems, configProblems, listProblems)

	read := make([]cardFile, len(places))
	started := time.Now()
	var next atomic.Int64
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8, 1+len(places)/64) {
		readers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(places)); i = next.Add(1) - 1 {
				if read[i] = f.files[places[i].path]; read[i].card == nil || suspect(places[i]) {
					read[i] = f.read(places[i], started)
				}
			}
		})
	}
	readers.Wait()

	cards := make([]*Card, 0, len(read))
	files := make(map[string]cardFile, len(f.files))
	same := f.board.byKey != nil
	for _, file := range read {
		if file.card == nil {
			continue
		}
		cards = append(cards, file.card)
		if !f.brief {
			files[file.card.Path] = file
			same = same && f.files[file.card.Path].card == file.card
		}
	}
	if slices.ContainsFunc(cards, hasLinks) {
		l.completed = f.completedTasks(l)
	}
	if !same || len(files) != len(f.files) ||
		!reflect.DeepEqual([]any{l, config, problems}, []any{f.board.layout, f.board.Config, f.board.Problems}) {
		f.board = arrange(cards, l, config, problems, f.PickHolder)
	}
	f.files = files
	return f.board
}

// read gives no card only if the file is gone.
func (f *Folder) read(at place, started time.Time) cardFile {
	name := f.abs(at.path)
	known := f.files[at.path]
	var file cardFile
	var modified time.Time
	if at.linked && !textfile.Inside(f.root, name) {
		file.card = unreadable(at, "It is a link that leads out of the project, so it is not read.")
		return file.orSame(known)
	}
	if !f.brief {
		if info, err := os.Stat(name); err == nil {
			if known.stamp.Vouches(info) {
				return known
			}
			file.stamp, modified = stamp.Of(info, started), info.ModTime().UTC()
		}
	}
	text, err := textfile.Read(name, MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return cardFile{}
	case api.IsCode(err, api.CodeLimit):
		file.card = parseCard(at, readStart(name), true)
		file.card.text, file.card.bodyAt = "", 0
		file.card.lock("It is larger than the limit of 4 MiB. Make the file smaller to read or change it here.")
	case err != nil:
		file.card = unreadable(at, "It cannot be read: "+err.Error())
	case known.card != nil && known.card.text == text.Text && known.card.Modified.Equal(modified):
		return cardFile{file.stamp, known.card}
	default:
		file.card = parseCard(at, text.Text, f.brief)
	}
	file.card.Modified = modified
	return file.orSame(known)
}

func (c cardFile) orSame(known cardFile) cardFile {
	if known.card != nil && known.card.ReadOnly && known.card.text == c.card.text && reflect.DeepEqual(known.card.Card, c.card.Card) {
		c.card = known.card
	}
	return c
}

// readStart gives enough of a huge file for its front matter.
func readStart(name string) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	start := make([]byte, 64<<10)
	n, _ := file.Read(start)
	return string(start[:n])
}
