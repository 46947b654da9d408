package mcpconfig

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/secrets"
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

	pass *pass
	// stored says where the keychain has a name; it is empty if nowhere.
	stored   func(name string) api.SecretSource
	original map[string]string
}

// NewSecret is a token that was taken out of an entry.
type NewSecret struct {
	Name, Value string
	// Global is set when it serves all projects.
	Global bool
}

// Plan applies edits to copies of Runboard's lists. It writes nothing.
func (r *Reader) Plan(options Options, edits []api.ServerEdit, stored func(name string) api.SecretSource) (*Plan, error) {
	p := &Plan{pass: r.pass(options, map[string]*jsonfile.Doc{}), stored: stored, original: map[string]string{}}
	var tokens []string
	for _, entry := range p.pass.merge().all {
		tokens = append(tokens, Tokens(entry.Spec)...)
	}
	for _, edit := range edits {
		if err := p.apply(edit); err != nil {
			return nil, err
		}
	}
	digest := sha256.New()
	for _, destination := range destinations {
		path := options.ListPath(destination)
		doc := p.pass.drafts[path]
		if doc == nil || doc.Text() == p.original[path] {
			continue
		}
		fmt.Fprintf(digest, "%q %q %q", path, p.original[path], doc.Text())
		shown := options.shown(path)
		diff := udiff.Unified(shown, shown, p.original[path], doc.Text())
		p.Preview.Files = append(p.Preview.Files, api.ServerFileDiff{Destination: destination, File: shown, Diff: hide(diff, tokens)})
	}
	p.Preview.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	return p, nil
}

// hide masks the tokens that a file held before, in its comments too.
func hide(diff string, tokens []string) string {
	masker := secrets.NewMasker()
	for _, token := range tokens {
		masker.Add(token)
		diff = strings.ReplaceAll(diff, `"`+token+`"`, `"`+secrets.Mask+`"`)
	}
	return vendorToken.ReplaceAllLiteralString(masker.String(diff), secrets.Mask)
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

func (p *Plan) warn(format string, args ...any) {
	p.Preview.Warnings = appendNew(p.Preview.Warnings, fmt.Sprintf(format, args...))
}

// moveTokens replaces each token in spec by a reference to a new secret.
func (p *Plan) moveTokens(config *Config, name, replaces string, spec api.ServerSpec, global bool) (api.ServerSpec, error) {
	var err error
	chosen := map[string]string{}
	spec = replaceTokens(spec, func(at place, label, value string) string {
		if at.field == fieldHelper {
			err = api.Errorf(api.CodeInvalid, "The headers helper of %q holds a token. Store it as a secret, and write $NAME in its place.", name)
		}
		if chosen[value] == "" {
			chosen[value] = p.freeName(config, name, replaces, label, global)
			p.Secrets = append(p.Secrets, NewSecret{Name: chosen[value], Value: value, Global: global})
			p.Preview.Secrets = append(p.Preview.Secrets, api.MovedSecret{
				Name: chosen[value], Server: name, Field: strings.TrimSpace(at.field + " " + at.name)})
		}
		return "${" + chosen[value] + "}"
	})
	return spec, err
}

// freeName names a secret after its server. No other server may come to receive
// it, so the only name that is used again is one that this server alone had.
func (p *Plan) freeName(config *Config, server, replaces, label string, global bool) string {
	upper := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToUpper(text), func(r rune) bool {
			return (r < 'A' || r > 'Z') && (r < '0' || r > '9')
		}), "_")
	}
	prefix, base := upper(server), upper(label)
	if base == "" || base == "AUTHORIZATION" {
		base = "TOKEN"
	}
	if !strings.HasPrefix(base, prefix+"_") {
		base = prefix + "_" + base
	}
	if base[0] <= '9' || base[0] == '_' {
		base = "MCP_" + strings.TrimPrefix(base, "_")
	}
	scope := api.SecretFromProject
	if global {
		scope = api.SecretFromKeychain
	}
	for n, name := 2, base; ; n, name = n+1, fmt.Sprintf("%s_%d", base, n) {
		ours, others := false, slices.ContainsFunc(p.Secrets, func(s NewSecret) bool { return s.Name == name })
		for _, entry := range config.all {
			if mentions(entry.Spec, name) {
				own := entry.Name == server || entry.Name == replaces
				ours, others = ours || own, others || !own
			}
		}
		if where := p.stored(name); !others && (where == "" || ours && where == scope) {
			return name
		}
	}
}

func mentions(spec api.ServerSpec, name string) bool {
	return slices.Contains(spec.ForwardEnv, name) || slices.Contains(referencedNames(spec), name)
}

func referencedNames(spec api.ServerSpec) (names []string) {
	for _, reference := range references(spec) {
		name, _, _ := strings.Cut(strings.Trim(reference, "${} "), ":-")
		names = appendNew(names, strings.TrimPrefix(strings.TrimPrefix(name, "env:"), "input:"))
	}
	return names
}
