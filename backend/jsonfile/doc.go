// Package jsonfile reads and edits JSON files as people write them: with a
// byte-order mark, CRLF, comments and trailing commas.
//
// An edit changes only the bytes of the entry it names and follows the style
// around it, so removing what was added gives back the original. A file that
// does not parse yields no Doc, and so cannot be overwritten.
package jsonfile

import (
	"errors"
	"io/fs"
	"strings"

	"runboard/backend/api"
	"runboard/backend/textfile"
)

// MaxSize is the largest file that Load reads.
const MaxSize = 64 << 20

// Doc is a JSON document. It is not safe for concurrent edits.
type Doc struct {
	// Exists is false until the file is on disk.
	Exists bool

	file *textfile.File
	*source
}

// Load reads a file. A missing, empty or comment-only one has no root value.
func Load(path string) (*Doc, error) {
	file, err := textfile.Read(path, MaxSize)
	missing := errors.Is(err, fs.ErrNotExist)
	if missing {
		file = textfile.New(path)
	} else if err != nil {
		return nil, err
	}
	parsed, err := parse(file.Text)
	if err != nil {
		return nil, err
	}
	return &Doc{Exists: !missing, file: file, source: parsed}, nil
}

// Parse reads a document that has no file.
func Parse(text string) (*Doc, error) {
	parsed, err := parse(strings.TrimPrefix(text, "\ufeff"))
	if err != nil {
		return nil, err
	}
	return &Doc{source: parsed}, nil
}

// Root is the top value. Nodes keep showing the document as it was before later edits.
func (d *Doc) Root() Node {
	if d.root == nil {
		return Node{}
	}
	return Node{source: d.source, value: d.root}
}

// Text is the document with its edits, without a byte-order mark.
func (d *Doc) Text() string { return d.text }

// Save writes the edits, if there are any. It fails with api.CodeConflict if the file changed since Load.
func (d *Doc) Save() error {
	if d.file == nil {
		return api.Errorf(api.CodeInternal, "This document was not loaded from a file, so it cannot be saved.")
	}
	if d.text == d.file.Text {
		return nil
	}
	if len(d.text) > MaxSize {
		return api.Errorf(api.CodeLimit, "%s would be larger than the limit of %d MiB, so it was not saved.", d.file.Path, MaxSize>>20)
	}
	if err := d.file.Save(d.text); err != nil {
		return err
	}
	d.Exists = true
	return nil
}

// ProblemOf describes an error of Load or Parse for people.
func ProblemOf(file string, err error) api.Problem {
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		return api.Problem{File: file, Line: syntax.Line, Message: syntax.Message}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return api.Problem{File: file, Message: "The file cannot be read: " + cause.Err.Error() + "."}
	}
	return api.Problem{File: file, Message: err.Error()}
}
