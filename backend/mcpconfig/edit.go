package mcpconfig

import (
	"cmp"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

func (p *Plan) apply(edit api.ServerEdit) error {
	if edit.Destination != "" && !slices.Contains(destinations, edit.Destination) {
		return api.Errorf(api.CodeInvalid, "%q is no destination. Choose project, user or private.", edit.Destination)
	}
	config := p.pass.merge()
	if edit.Kind == api.ServerPut {
		return p.put(config, edit)
	}
	entry, found := config.Find(edit.Name)
	if !found {
		return noSuchServer(edit.Name)
	}
	own := entry.Origin.Destination
	switch {
	case edit.Kind == api.ServerEnable:
		return p.enable(config, entry)
	case edit.Kind == api.ServerRemove && own != "":
		if len(entry.Shadows) > 0 {
			p.warn("%q is also defined in %s, and that entry takes over.", entry.Name, entry.Shadows[0].Label)
		}
		p.Fates = append(p.Fates, Fate{Name: entry.Name, From: own})
		return p.remove(entry)
	case edit.Kind == api.ServerRemove:
		p.warn("%q stays in %s, which belongs to another tool. It is switched off here instead.", entry.Name, entry.Origin.File)
		return p.mask(config, entry.Name, edit.Destination)
	case edit.Kind == api.ServerDisable && own != "" && cmp.Or(edit.Destination, own) == own:
		return p.setFlag(entry, true)
	case edit.Kind == api.ServerDisable:
		return p.mask(config, entry.Name, edit.Destination)
	}
	return api.Errorf(api.CodeInvalid, "%q is no kind of edit.", edit.Kind)
}

func noSuchServer(name string) error {
	return api.Errorf(api.CodeNotFound, "There is no server named %q any more. Discard that change and try again.", name)
}

func (c *Config) inList(destination api.Destination, name string) (Entry, bool) {
	at := slices.IndexFunc(c.all, func(e Entry) bool { return e.Name == name && e.Origin.Destination == destination })
	if at < 0 {
		return Entry{}, false
	}
	return c.all[at], true
}

func (p *Plan) put(config *Config, edit api.ServerEdit) error {
	old, replacing := config.Find(edit.Replace)
	if edit.Replace != "" && !replacing {
		return noSuchServer(edit.Replace)
	}
	name := strings.TrimSpace(edit.Name)
	spec, err := p.checked(name, edit.Spec, old)
	if err != nil {
		return err
	}
	spec, marked := p.markValues(name, spec)
	destination := cmp.Or(edit.Destination, old.Origin.Destination, api.DestinationProject)
	if edit.Destination == "" && old.Origin.Destination == "" && (replacing || marked != nil || Tokens(spec) != nil || p.keychainNames(spec) != nil || asksForSecrets(spec)) {
		destination = api.DestinationPrivate
	}
	// Only the entries that this edit overwrites or removes can hand their secrets' names on.
	replaced := func(entry Entry) bool {
		own := entry.Origin.Destination
		return entry.Name == name && own == destination || own != "" && entry.Name == old.Name && own == old.Origin.Destination
	}
	mover := tokenMover{Plan: p, config: config, server: name, global: destination == api.DestinationUser, replaced: replaced}
	if spec, err = mover.move(spec, marked); err != nil {
		return err
	}
	if _, taken := config.Find(name); replacing || !taken {
		p.Fates = append(p.Fates, Fate{Name: old.Name, NewName: name, From: old.Origin.Destination, To: destination})
	}
	doc, err := p.doc(destination)
	if err != nil {
		return err
	}
	key := newKey(doc, name)
	if there, ok := config.inList(destination, name); ok {
		key = there.key
		p.Dropped = append(p.Dropped, there)
		if !there.mask && name != edit.Replace {
			p.warn("%q replaces the entry of that name in %s.", name, there.Origin.Label)
		}
	}
	if err := writeEntry(doc, key, spec); err != nil {
		return err
	}
	if mask, ok := config.inList(api.DestinationPrivate, name); ok && mask.mask && !spec.Disabled && destination != api.DestinationPrivate {
		err = p.remove(mask)
	}
	if own := old.Origin.Destination; err == nil && own != "" && (own != destination || old.Name != name) {
		err = p.remove(old)
	} else if err == nil && replacing && old.Name != name {
		err = p.mask(config, old.Name, "")
	}
	if err == nil {
		p.review(name, destination)
	}
	return err
}

// checked gives the spec of a form or a paste as it would read back from a file.
func (p *Plan) checked(name string, given *api.ServerSpec, old Entry) (api.ServerSpec, error) {
	if name == "" || given == nil {
		return api.ServerSpec{}, api.Errorf(api.CodeInvalid, "A server needs a name, and a command or a URL.")
	}
	spec, complete := unredact(*given, old.Spec)
	if !complete {
		return spec, api.Errorf(api.CodeInvalid, "A value of %q reads [secret], but no token stands behind it. Type the value again.", name)
	}
	if old.Name != "" {
		spec = old.portable(spec)
	}
	spec = p.separateArguments(name, spec)
	doc, _ := jsonfile.Parse("")
	if err := doc.Set(objectOf(spec), name); err != nil {
		return spec, err
	}
	spec, mask, bad := readSpec(doc.Root().Get(name), runboard)
	switch {
	case mask:
		return spec, api.Errorf(api.CodeInvalid, "Server %q needs a command or a URL.", name)
	case bad != nil:
		return spec, api.Errorf(api.CodeInvalid, "Server %q cannot be saved: %s.", name, bad.cause)
	case IsBuiltIn(spec, name, p.pass.Listen):
		return spec, api.Errorf(api.CodeInvalid, "%q points at Runboard's own server, which needs no entry here.", name)
	case reserved(name):
		return spec, api.Errorf(api.CodeInvalid, "%s", reservedMessage(name))
	}
	return spec, nil
}

// review notes an entry that was just written, and warns of what will surprise.
func (p *Plan) review(name string, destination api.Destination) {
	config := p.pass.merge()
	entry, _ := config.inList(destination, name)
	p.Written = append(p.Written, entry)
	if winner, _ := config.Find(name); winner.Origin != entry.Origin {
		p.warn("%q is also defined in %s, which wins in this project.", name, winner.Origin.Label)
	} else if winner.DisabledBy != "" {
		p.warn("%q stays off, because %s switches it off.", name, winner.DisabledBy)
	}
	inKeychain := p.keychainNames(entry.Spec)
	if destination == api.DestinationProject && inKeychain != nil {
		p.warn("Other tools cannot read Runboard's keychain. To use %q from .mcp.json, they need %s exported in their environment.", name, strings.Join(inKeychain, ", "))
	}
	for _, secret := range inKeychain {
		if destination == api.DestinationUser && p.keychain.Stored(secret) == api.SecretFromProject {
			p.warn("%s is stored for this project only. Set it for all projects to use %q in the others.", secret, name)
		}
	}
}

func (p *Plan) keychainNames(spec api.ServerSpec) (names []string) {
	for _, name := range referencedNames(spec) {
		if p.keychain.Stored(name) != "" || slices.ContainsFunc(p.Secrets, func(s NewSecret) bool { return s.Name == name }) {
			names = append(names, name)
		}
	}
	return names
}

func newKey(doc *jsonfile.Doc, name string) []any {
	if root := doc.Root(); root.Get("servers").Exists() && !root.Get("mcpServers").Exists() {
		return []any{"servers", name}
	}
	return []any{"mcpServers", name}
}

func (p *Plan) remove(entry Entry) error {
	doc, err := p.doc(entry.Origin.Destination)
	if err != nil {
		return err
	}
	p.Dropped = append(p.Dropped, entry)
	return doc.Remove(entry.key...)
}

func (p *Plan) mask(config *Config, name string, destination api.Destination) error {
	if destination != api.DestinationUser {
		destination = api.DestinationPrivate
	}
	if there, ok := config.inList(destination, name); ok && !there.mask {
		return api.Errorf(api.CodeConflict, "%s has its own entry for %q, which a mask would erase. Switch it off for this project instead.", there.Origin.Label, name)
	}
	doc, err := p.doc(destination)
	if err != nil {
		return err
	}
	return doc.Set(jsonfile.Fields{{Key: "enabled", Value: false}}, newKey(doc, name)...)
}

func (p *Plan) setFlag(entry Entry, disabled bool) error {
	doc, err := p.doc(entry.Origin.Destination)
	if err != nil {
		return err
	}
	if disabled {
		return doc.Set(false, slices.Concat(entry.key, []any{"enabled"})...)
	}
	return writeField(doc, entry.key, jsonfile.Node{}, written{spellings: []string{"enabled", "disabled"}})
}

func (p *Plan) enable(config *Config, entry Entry) error {
	for _, destination := range destinations {
		if mask, ok := config.inList(destination, entry.Name); ok && mask.mask {
			if destination == api.DestinationUser {
				p.warn("%q was off in all projects, and comes back in all of them.", entry.Name)
			}
			if err := p.remove(mask); err != nil {
				return err
			}
		}
	}
	if entry.Origin.Destination != "" {
		if err := p.setFlag(entry, false); err != nil {
			return err
		}
	}
	config = p.pass.merge()
	if entry, _ = config.Find(entry.Name); !entry.Spec.Disabled {
		return nil
	}
	p.warn("%q is switched off in %s, which belongs to another tool. A private copy is switched on instead.",
		entry.Name, cmp.Or(entry.DisabledBy, entry.Origin.File))
	spec := entry.portable(entry.Spec)
	spec.Disabled = false
	p.Fates = append(p.Fates, Fate{Name: entry.Name, NewName: entry.Name, To: api.DestinationPrivate})
	// The owner did not write the copy, so it needs the same acceptance as the original.
	written := p.Written
	defer func() { p.Written = written }()
	return p.put(config, api.ServerEdit{Kind: api.ServerPut, Name: entry.Name, Spec: &spec, Destination: api.DestinationPrivate})
}
