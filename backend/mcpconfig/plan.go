package mcpconfig

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

var destinations = []api.Destination{api.DestinationPrivate, api.DestinationUser, api.DestinationProject}

// Plan is a batch of edits, applied in memory.
type Plan struct {
	Preview api.ServerPreview
	// Secrets must be in the keychain before Save.
	Secrets []NewSecret
	// Written are the entries that the owner wrote, and Dropped the ones that they replaced or deleted.
	Written, Dropped []Entry

	// Fates say what becomes of each name, in the order of the edits.
	Fates []Fate

	pass     *pass
	keychain Keychain
	marked   []string
	original map[string]string
}

// Keychain is what a plan needs to know of the stored secrets. Only Stored is required.
type Keychain struct {
	// Stored says where the keychain has a name for this project. It is empty if nowhere.
	Stored func(name string) api.SecretSource
	// Reserved reports whether a new token must keep off a name for a reason that this project's entries do not show.
	Reserved func(name string, global bool) bool
	// Holds reports whether a text contains the value of a known secret.
	Holds func(text string) bool
}

// Fate is what one edit does to a server's identity.
type Fate struct {
	// Name is empty for a new server, and NewName for one that is removed.
	Name, NewName string
	// From is the list that it leaves or stays in, which is empty for another tool's file. To is the list that it ends in.
	From, To api.Destination
}

// NewSecret is a token that was taken out of an entry.
type NewSecret struct {
	Name, Value string
	// Global is set when it serves all projects.
	Global bool
}

// Plan applies edits to copies of Runboard's lists. It writes nothing.
func (r *Reader) Plan(options Options, edits []api.ServerEdit, stored func(name string) api.SecretSource) (*Plan, error) {
	return r.PlanDraft(options, api.ServerDraft{Edits: edits}, Keychain{Stored: stored})
}

// PlanDraft is Plan for a whole draft, which includes the values that the owner marked as secret.
func (r *Reader) PlanDraft(options Options, draft api.ServerDraft, keychain Keychain) (*Plan, error) {
	p := &Plan{pass: r.pass(options, map[string]*jsonfile.Doc{}), keychain: keychain, marked: draft.Marked, original: map[string]string{}}
	before := p.pass.merge().all
	for _, edit := range draft.Edits {
		if err := p.apply(edit); err != nil {
			return nil, err
		}
	}
	hide := tokenHider(before, p.Secrets)
	digest := sha256.New()
	for _, destination := range destinations {
		path := options.ListPath(destination)
		doc := p.pass.drafts[path]
		if doc == nil || doc.Text() == p.original[path] {
			continue
		}
		fmt.Fprintf(digest, "%q %q %q", path, p.original[path], doc.Text())
		shown := options.shown(path)
		diff := udiff.Unified(shown, shown, hide(p.original[path]), hide(doc.Text()))
		p.Preview.Files = append(p.Preview.Files, api.ServerFileDiff{Destination: destination, File: shown, Diff: diff})
	}
	p.Preview.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	return p, nil
}

// Save writes the lists that gain an entry first, so that a failure loses none that was being moved.
func (p *Plan) Save() error {
	var order []api.Destination
	for _, entry := range p.Written {
		order = appendNew(order, entry.Origin.Destination)
	}
	for _, destination := range appendNew(order, destinations...) {
		if doc := p.pass.drafts[p.pass.ListPath(destination)]; doc != nil {
			if err := doc.Save(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) doc(destination api.Destination) (*jsonfile.Doc, error) {
	path := p.pass.ListPath(destination)
	if doc := p.pass.drafts[path]; doc != nil {
		return doc, nil
	}
	if destination == api.DestinationProject {
		if err := textfile.CheckWritable(p.pass.Root, ".mcp.json"); err != nil {
			return nil, err
		}
	}
	doc, err := jsonfile.Load(path)
	if err != nil {
		return nil, api.Errorf(api.CodeConflict, "%s Correct the file first; nothing was saved.", jsonfile.ProblemOf(p.pass.shown(path), err))
	}
	p.pass.drafts[path], p.original[path] = doc, doc.Text()
	return doc, nil
}

// Entries lists what the project at root would have once the plan is saved,
// shadowed entries included. A plan for the owner's list reaches other projects too.
func (p *Plan) Entries(root string) []Entry {
	return slices.DeleteFunc(p.passAt(root).merge().all, func(entry Entry) bool { return entry.mask })
}

// Mentions reports whether a file of the project at root would still have a
// secret's name in it. It reads plain text, so a file that does not parse counts.
func (p *Plan) Mentions(root, secret string) bool {
	word := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(secret) + `($|\W)`)
	reading := p.passAt(root)
	for _, src := range reading.sources() {
		text := reading.open(src.path).text
		if draft := reading.drafts[src.path]; draft != nil {
			text = draft.Text()
		}
		if (src.setting == "" || reading.Inherit[src.setting]) && strings.Contains(text, secret) && word.MatchString(text) {
			return true
		}
	}
	return false
}

func (p *Plan) passAt(root string) *pass {
	if root == p.pass.Root {
		return p.pass
	}
	options := p.pass.Options
	options.Root, options.InForce = root, nil
	return new(Reader).pass(options, p.pass.drafts)
}

func (p *Plan) warn(format string, args ...any) {
	p.Preview.Warnings = appendNew(p.Preview.Warnings, fmt.Sprintf(format, args...))
}
