// Package textfile reads and saves the text files that people also edit.
//
// Reading never blocks on a pipe or a device and stops at a limit. Saving is
// atomic, keeps the file's encoding, mode and links, and refuses to replace
// what someone else wrote since the file was read.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runboard/backend/api"
)

// File is a text file as it was last read or saved.
type File struct {
	Path string
	// Text has no byte-order mark. Line ends and bytes that are not UTF-8 are as on disk.
	Text string

	raw    []byte
	exists bool
}

// saving makes the check and the write one step for the savers in this process.
var saving sync.Mutex

// New stands for a file that must not exist when it is first saved.
func New(path string) *File { return &File{Path: path} }

// Read reads a regular file of at most limit bytes. The error for a missing one is fs.ErrNotExist.
func Read(path string, limit int64) (*File, error) {
	raw, err := readBytes(path, limit)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, api.Errorf(api.CodeInvalid, "%s is not readable as text (%w). Save it as UTF-8.", path, err)
	}
	return &File{Path: path, Text: string(text), raw: raw, exists: true}, nil
}

func readBytes(path string, limit int64) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, api.Errorf(api.CodeInvalid, "%s is not a regular file. Replace it with one.", path)
	}
	if info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, tooLarge(path, limit)
	}
	return content.Bytes(), nil
}

func tooLarge(path string, limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit >= 1<<20 && limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return api.Errorf(api.CodeLimit, "%s is larger than the limit of %s. Make it smaller.", path, size)
}

// Newline is the file's line end, going by its first line: "\n" or "\r\n".
func (f *File) Newline() string {
	if first, _, found := strings.Cut(f.Text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// Save replaces the file's text. It fails with api.CodeConflict if the file
// changed, appeared or vanished since it was read or last saved.
func (f *File) Save(text string) error {
	raw, err := f.encode(text)
	if err != nil {
		return err
	}
	saving.Lock()
	defer saving.Unlock()
	mode := fs.FileMode(0o666)
	info, err := os.Stat(f.Path)
	keepMode := err == nil
	if keepMode {
		mode = info.Mode().Perm()
	}
	if err := replace(f.Path, raw, mode, keepMode, f.checkUnchanged); err != nil {
		return err
	}
	f.Text, f.raw, f.exists = text, raw, true
	return nil
}

// encode writes text as the file was written: its mark names the encoding.
func (f *File) encode(text string) ([]byte, error) {
	for mark, enc := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": encoding.Nop,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(f.raw, []byte(mark)) {
			body, err := enc.NewEncoder().String(text)
			return []byte(mark + body), err
		}
	}
	return []byte(text), nil
}

func (f *File) checkUnchanged() error {
	now, err := readBytes(f.Path, int64(len(f.raw)))
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && !f.exists, err == nil && f.exists && bytes.Equal(now, f.raw):
		return nil
	case missing:
		return api.Errorf(api.CodeConflict, "%s was deleted since it was read. Reload and try again.", f.Path)
	case err != nil && !api.IsCode(err, api.CodeLimit):
		return err
	case !f.exists:
		return api.Errorf(api.CodeConflict, "%s already exists. Reload and try again.", f.Path)
	}
	return api.Errorf(api.CodeConflict, "%s changed since it was read. Reload and try again.", f.Path)
}
