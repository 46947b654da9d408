package connect

import (
	"slices"

	"runboard/backend/trust"
)

// Ledger is what Runboard has changed in agents' files, for all projects. It holds
// the text that edits replaced, and never a token.
type Ledger struct {
	Files map[string]*record `json:"files"`
	// Folders were made for those files.
	Folders []string `json:"folders"`
}

type record struct {
	Created bool     `json:"created"`
	Claims  []*claim `json:"claims"`
	// Tables are the keys of the objects and lists that were made to hold the claims.
	Tables [][]string `json:"tables"`
	// Splices lead from the owner's own bytes to the text with that Hash.
	// Hash is empty once someone else has edited the file, or a splice would hold a token.
	Splices []splice `json:"splices"`
	Hash    string   `json:"hash"`
}

// claim is a setting that Runboard made, for as long as a connection needs it.
type claim struct {
	Setting setting `json:"setting"`
	// Before is the owner's value as it was spelled, or empty if there was none.
	Before  string   `json:"before"`
	Holders []holder `json:"holders"`
}

type holder struct {
	Agent   string `json:"agent"`
	Project string `json:"project"`
}

// splice says that Length bytes at an offset took the place of Old.
type splice struct {
	At     int    `json:"at"`
	Length int    `json:"length"`
	Old    []byte `json:"old"`
}

func spliceOf(before, after string) splice {
	start, tail := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start+tail < min(len(before), len(after)) && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	return splice{At: start, Length: len(after) - start - tail, Old: []byte(before[start : len(before)-tail])}
}

func (r *record) original(text string) string {
	for _, s := range slices.Backward(r.Splices) {
		text = text[:s.At] + string(s.Old) + text[s.At+s.Length:]
	}
	return text
}

func (r *record) heldBy(who holder) bool {
	return slices.ContainsFunc(r.Claims, func(c *claim) bool { return slices.Contains(c.Holders, who) })
}

// claimed reports whether any of the settings was made for who.
func (l *Ledger) claimed(who holder, settings ...setting) bool {
	return slices.ContainsFunc(settings, func(s setting) bool {
		record := l.Files[s.file]
		return record != nil && slices.ContainsFunc(record.Claims, func(c *claim) bool {
			return c.Setting.sameSpot(s) && slices.Contains(c.Holders, who)
		})
	})
}

// made reports whether Runboard made the table or set the value at key.
func (r *record) made(key ...string) bool {
	return r != nil && (slices.ContainsFunc(r.Tables, func(table []string) bool { return slices.Equal(table, key) }) ||
		slices.ContainsFunc(r.Claims, func(c *claim) bool { return slices.Equal(c.Setting.Key, key) }))
}

func hashOf(text string) string { return trust.Hash(text) }

// Manages reports whether a disconnect of the agent at root has anything to undo.
func (l *Ledger) Manages(agent, root string) bool { return len(l.filesOf(holder{agent, root})) > 0 }

func (l *Ledger) filesOf(who holder) (paths []string) {
	for path, record := range l.Files {
		if record.heldBy(who) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
