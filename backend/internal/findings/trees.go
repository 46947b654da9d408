package findings

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
)

// Limits on what is read: of one file, and of all files in one go.
const (
	maxFileBytes  = 1 << 20
	maxBatchBytes = 32 << 20
)

// objects reads a repository's blobs, each once. After the first failure it reads none, and err says what failed.
type objects struct {
	ctx   context.Context
	git   gitrun.Git
	texts map[string]string
	// tooLarge are the blobs that count as empty because of a limit.
	tooLarge map[string]bool
	err      error
}

func (o *objects) run(input string, args ...string) string {
	if o.err != nil {
		return ""
	}
	git := o.git
	git.Input = input
	result, err := git.Expect(o.ctx, 0, args...)
	if err != nil {
		o.err = err
		return ""
	}
	return result.Output
}

// fetch reads many blobs with two runs of git.
func (o *objects) fetch(ids ...string) {
	var unknown, wanted strings.Builder
	for _, id := range ids {
		if _, known := o.texts[id]; !known && id != "" {
			o.texts[id] = ""
			fmt.Fprintln(&unknown, id)
		}
	}
	if unknown.Len() == 0 {
		return
	}
	room := maxBatchBytes
	for line := range strings.Lines(o.run(unknown.String(), "cat-file", "--batch-check")) {
		switch id, size, isBlob := parseHeader(line); {
		case !isBlob:
		case size > min(maxFileBytes, room):
			o.tooLarge[id] = true
		default:
			room -= size
			fmt.Fprintln(&wanted, id)
		}
	}
	for output := o.run(wanted.String(), "cat-file", "--batch"); output != ""; {
		header, rest, _ := strings.Cut(output, "\n")
		id, size, _ := parseHeader(header)
		size = min(size, len(rest))
		o.texts[id], output = rest[:size], strings.TrimPrefix(rest[size:], "\n")
	}
}

// parseHeader reads "OBJECT TYPE SIZE".
func parseHeader(line string) (id string, size int, isBlob bool) {
	words := strings.Fields(line)
	if len(words) != 3 || words[1] != "blob" {
		return "", 0, false
	}
	size, _ = strconv.Atoi(words[2])
	return words[0], size, true
}

func (o *objects) text(id string) string {
	o.fetch(id)
	return o.texts[id]
}

// tree is a git tree whose files are read when they are asked for.
type tree struct {
	objects *objects
	// blobs has the id of each file, and an empty one for each folder.
	blobs map[string]string
}

func (o *objects) tree(id string) tree {
	t := tree{o, map[string]string{}}
	// An entry reads "MODE TYPE OBJECT\tPATH".
	for entry := range strings.SplitSeq(o.run("", "ls-tree", "-r", "-z", "--full-tree", id), "\x00") {
		about, name, found := strings.Cut(entry, "\t")
		if !found {
			continue
		}
		t.blobs[name] = about[strings.LastIndexByte(about, ' ')+1:]
		for dir := path.Dir(name); dir != "." && !t.Has(dir); dir = path.Dir(dir) {
			t.blobs[dir] = ""
		}
	}
	return t
}

func (t tree) Has(name string) bool {
	_, found := t.blobs[name]
	return found
}

func (t tree) Read(name string) string { return t.objects.text(t.blobs[name]) }

func oldPath(file api.WorkFile) string { return cmp.Or(file.OldPath, file.Path) }
