package mcpconfig

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// file is a source as it was last read.
type file struct {
	exists bool
	text   string
	// root is the last content that parsed.
	root jsonfile.Node
	toml bool
	err  error
	// unseen is set while it has been broken ever since the first reading.
	unseen bool
}

// pass is one reading, in which each file is opened once.
type pass struct {
	Options
	reader *Reader
	// drafts stand in for the files at their paths.
	drafts map[string]*jsonfile.Doc
	opened map[string]*file
}

func (r *Reader) pass(options Options, drafts map[string]*jsonfile.Doc) *pass {
	if r.files == nil {
		r.files = map[string]*file{}
	}
	return &pass{Options: options, reader: r, drafts: drafts, opened: map[string]*file{}}
}

func (p *pass) open(path string) *file {
	if draft, ok := p.drafts[path]; ok {
		return &file{exists: true, root: draft.Root()}
	}
	if p.opened[path] == nil {
		p.reader.files[path] = reread(path, p.reader.files[path])
		p.opened[path] = p.reader.files[path]
	}
	return p.opened[path]
}

func reread(path string, last *file) *file {
	read, err := textfile.Read(path, jsonfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return &file{}
	}
	fresh := &file{exists: true, toml: filepath.Ext(path) == ".toml", err: err}
	if err == nil {
		if last != nil && last.exists && last.err == nil && last.text == read.Text {
			return last
		}
		fresh.text = read.Text
		fresh.parse()
	}
	if fresh.err != nil && last != nil {
		fresh.root = last.root
	}
	fresh.unseen = fresh.err != nil && (last == nil || last.unseen)
	return fresh
}

// parse reads TOML by way of JSON, so that one reader serves both.
func (f *file) parse() {
	text := f.text
	if f.toml {
		var tables map[string]any
		if err := toml.Unmarshal([]byte(text), &tables); err != nil {
			syntax := &jsonfile.SyntaxError{Message: "Not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ") + "."}
			if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
				syntax.Line, _ = placed.Position()
			}
			f.err = syntax
			return
		}
		converted, err := json.Marshal(map[string]any{codex.key: tables[codex.key]})
		if err != nil {
			f.err = &jsonfile.SyntaxError{Message: "A server has a value that is not a finite number."}
			return
		}
		text = string(converted)
	}
	doc, err := jsonfile.Parse(text)
	if f.err = err; err == nil {
		f.root = doc.Root()
	}
}

// line finds where an entry, or a value in it, is written.
func (f *file) line(name string, node jsonfile.Node) int {
	if !f.toml {
		return node.Line()
	}
	pattern, err := regexp.Compile(`(?m)^[ \t]*(\[?[ \t]*mcp_servers\.)?["']?` + regexp.QuoteMeta(name) + `["']?[ \t]*[].=]`)
	if err != nil {
		return 0
	}
	at := pattern.FindStringIndex(f.text)
	if at == nil {
		return 0
	}
	return 1 + strings.Count(f.text[:at[0]], "\n")
}
