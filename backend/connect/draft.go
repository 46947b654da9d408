package connect

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// draft is a file with the edits made to it so far. After the first failure, edits do nothing.
type draft struct {
	file   *textfile.File
	exists bool
	format format
	text   string
	values map[string]any
	record *record
	err    error
}

func readDraft(path string) *draft {
	d := &draft{format: formatOf(path)}
	file, err := textfile.Read(path, jsonfile.MaxSize)
	if d.file, d.exists = file, err == nil; err != nil {
		d.file = textfile.New(path)
	}
	if d.text = d.file.Text; !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		d.err = err
	}
	if d.err == nil && d.format != nil {
		d.values, d.err = d.format.decode(d.text)
	}
	return d
}

func (d *draft) update(text string, err error) {
	if d.err == nil && err == nil && d.format != nil {
		d.values, err = d.format.decode(text)
	}
	if d.err == nil {
		d.err = err
	}
	if d.err == nil {
		d.record.Splices, d.text = append(d.record.Splices, spliceOf(d.text, text)), text
	}
}

func (d *draft) itemIndex(s setting) int {
	value, _ := lookUp(d.values, s.Key...)
	list, _ := value.([]any)
	return slices.IndexFunc(list, func(item any) bool { return asJSON(item) == s.Value })
}

func (d *draft) has(s setting) bool {
	value, found := lookUp(d.values, s.Key...)
	switch s.Kind {
	case kindAbsent:
		return !found
	case kindItem:
		return d.itemIndex(s) >= 0
	case kindLines:
		start, _ := findLines(d.text, s.Value)
		return start >= 0
	}
	return found && asJSON(value) == s.Value
}

// claim makes a setting hold. One that the owner already has stays theirs, and is never undone.
func (d *draft) claim(s setting, who holder) {
	at := slices.IndexFunc(d.record.Claims, func(c *claim) bool { return c.Setting.sameSpot(s) })
	if at < 0 && d.has(s) {
		return
	}
	if at < 0 {
		at, d.record.Claims = len(d.record.Claims), append(d.record.Claims, &claim{Setting: s})
	}
	c := d.record.Claims[at]
	others := slices.DeleteFunc(slices.Clone(c.Holders), func(h holder) bool { return h == who })
	if c.Setting.Kind != s.Kind && len(others) > 0 {
		d.update("", api.Errorf(api.CodeConflict, "It holds one entry for all projects, and %[1]s uses the other transport. Use the same here, or run `runboard disconnect %[2]s --project \"%[1]s\"`.", others[0].Project, others[0].Agent))
		return
	}
	if !d.has(s) {
		if s.Slot != "" && d.has(c.Setting) {
			d.undo(c)
		}
		before, secret := d.text, false
		if (s.Kind == kindValue || s.Kind == kindAbsent) && !d.has(c.Setting) {
			c.Before, secret = d.format.spelling(d.text, s.Key), d.holdsToken(s.Key)
		}
		if d.apply(s); secret || dropsToken(before, d.text) {
			d.update("", api.Errorf(api.CodeConflict, "Connecting replaces %s, which holds what looks like a token, and Runboard keeps no copy of one. Take it out, then connect.", strings.Join(s.Key, ".")))
		}
	}
	c.Setting = s
	if !slices.Contains(c.Holders, who) {
		c.Holders = append(c.Holders, who)
	}
}

func (d *draft) apply(s setting) {
	for depth := 1; depth < len(s.Key) || s.Kind == kindItem && depth == len(s.Key); depth++ {
		if _, found := lookUp(d.values, s.Key[:depth]...); !found {
			d.record.Tables = append(d.record.Tables, s.Key[:depth])
		}
	}
	switch s.Kind {
	case kindValue:
		d.update(d.format.put(d.text, s.Key, s.Value))
	case kindAbsent:
		d.update(d.format.remove(d.text, s.Key))
	case kindItem:
		d.update(editJSON(d.text, s.Key, func(doc *jsonfile.Doc, path []any) error { return doc.Append(json.RawMessage(s.Value), path...) }))
	case kindLines:
		d.update(withParagraph(d.text, s.Value), nil)
	}
}

// release lets go of who's claims but for those still wanted, and undoes the ones that nobody
// else holds. A value that the owner has changed since is theirs. It gives the other holders.
func (d *draft) release(who holder, wanted []setting) (others []holder) {
	for _, c := range slices.Backward(d.record.Claims) {
		if !slices.Contains(c.Holders, who) || slices.ContainsFunc(wanted, c.Setting.sameSpot) {
			continue
		}
		c.Holders = slices.DeleteFunc(c.Holders, func(h holder) bool { return h == who })
		if others = append(others, c.Holders...); len(c.Holders) == 0 && d.has(c.Setting) {
			d.undo(c)
		}
	}
	d.record.Claims = slices.DeleteFunc(d.record.Claims, func(c *claim) bool { return len(c.Holders) == 0 })
	return others
}

func (d *draft) undo(c *claim) {
	s := c.Setting
	_, tableStands := lookUp(d.values, s.Key[:max(len(s.Key)-1, 0)]...)
	switch {
	case s.Kind == kindItem:
		d.update(editJSON(d.text, s.Key, func(doc *jsonfile.Doc, path []any) error { return doc.Remove(append(path, d.itemIndex(s))...) }))
	case s.Kind == kindLines:
		start, end := findLines(d.text, s.Value)
		d.update(withoutLines(d.text, start, end, true), nil)
	case c.Before == "":
		d.update(d.format.remove(d.text, s.Key))
	case tableStands:
		d.update(d.format.restore(d.text, s.Key, c.Before))
	}
}

// prune removes the tables that were made for claims now gone, if they are empty.
// A server entry goes whatever was added to it, since half of one would break the agent.
func (d *draft) prune() {
	var kept [][]string
	for _, key := range slices.Backward(d.record.Tables) {
		value, _ := lookUp(d.values, key...)
		switch spelled := asJSON(value); {
		case slices.ContainsFunc(d.record.Claims, func(c *claim) bool { return hasPrefix(c.Setting.Key, key) }):
			kept = slices.Insert(kept, 0, key)
		case spelled == "{}" || spelled == "[]" || value != nil && key[len(key)-1] == serverName:
			d.update(d.format.remove(d.text, key))
		}
	}
	d.record.Tables = kept
}

// begin takes up the file's record, or starts one.
func (d *draft) begin(known *record) {
	switch d.record = known; {
	case known == nil:
		d.record = &record{Created: !d.exists, Hash: hashOf(d.text)}
	case known.Hash != hashOf(d.text):
		known.Hash, known.Created = "", known.Created || !d.exists
	}
}

func (d *draft) finish() {
	d.prune()
	// An edit can span a comment. Without splices, each key is taken back by itself.
	if len(d.record.Claims) > 0 && slices.ContainsFunc(d.record.Splices, splice.holdsToken) {
		d.record.Hash = ""
	}
	if d.record.Hash == "" {
		d.record.Splices = nil
	} else if d.record.Hash = hashOf(d.text); len(d.record.Claims) == 0 {
		d.text = d.record.original(d.text)
	}
}

// removed reports whether the file was made by Runboard and holds nothing any more.
func (d *draft) removed() bool {
	bare := strings.Join(strings.Fields(d.text), "")
	return d.exists && d.record.Created && len(d.record.Claims) == 0 && (bare == "" || bare == "{}")
}
