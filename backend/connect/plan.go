package connect

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// Plan is a connect or a disconnect, made in memory.
type Plan struct {
	Preview api.ConnectPreview

	*view
	changed []*draft
}

// NewPlan writes nothing, but brings ledger to the state that Save leads to.
func NewPlan(site Site, ledger *Ledger, input api.ConnectInput) (*Plan, error) {
	a, err := findAgent(input.Agent)
	if err != nil {
		return nil, err
	}
	if ledger.Files == nil {
		ledger.Files = map[string]*record{}
	}
	p, who := &Plan{view: newView(site, ledger)}, holder{a.name, site.Root}
	if site.Worktree != "" {
		p.note(fmt.Sprintf("%s is a linked worktree. The project's files are changed in its main checkout, %s, and reach the worktree only through git.", site.Worktree, site.Root))
	}
	setup := a.setup(p.view)
	var wanted []setting
	if !input.Disconnect {
		if wanted, err = p.wanted(a, setup, input.Options); err != nil {
			return nil, err
		}
	}
	var paths []string
	for _, s := range wanted {
		paths = appendNew(paths, s.file)
	}
	digest := sha256.New()
	for _, path := range appendNew(paths, ledger.filesOf(who)...) {
		d, err := p.edit(path, who, slices.DeleteFunc(slices.Clone(wanted), func(s setting) bool { return s.file != path }))
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(digest, "%q %t %q %q", path, d.exists, d.file.Text, d.text)
		if d.text != d.file.Text || d.removed() {
			p.changed = append(p.changed, d)
			p.Preview.Files = append(p.Preview.Files, api.ConnectFile{
				File: p.shown(path), Personal: path != setup.entry.file && path != p.instructed().file,
				Created: !d.exists, Removed: d.removed(), Diff: d.diff(p.shown(path)),
			})
		}
	}
	p.Preview.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	p.advise(a, input)
	return p, nil
}

func (p *Plan) wanted(a agent, s setup, options api.ConnectOptions) ([]setting, error) {
	if textfile.Inside(p.Root, p.Home) {
		return nil, api.Errorf(api.CodeInvalid, "%s holds your personal settings, so it cannot be connected as a project. Run this in a project's folder.", p.Root)
	}
	for _, at := range []*spot{&s.entry, s.personalEntry} {
		if at != nil && p.entry(*at).exists && !p.entry(*at).ours {
			return nil, api.Errorf(api.CodeConflict, "The server %q in %s is not this Runboard. Rename or remove it, then connect.", serverName, p.shown(at.file))
		}
	}
	transport := s.http
	if options.Stdio {
		transport = s.stdio
	}
	wanted := slices.Concat(transport, s.always, p.switchedOn(s.entry))
	if options.ShellOff {
		if a.shellSwitch == "" {
			return nil, api.Errorf(api.CodeInvalid, "No file turns the terminal of %s off. Do that in its own list of tools.", a.title)
		}
		wanted = append(wanted, s.shellOff...)
	}
	if options.GateShell {
		if options.ShellOff {
			return nil, api.Errorf(api.CodeInvalid, "A shell that is turned off cannot be gated. Choose one of --gate-shell and --no-shell.")
		}
		if !p.canGate(a) {
			return nil, api.Errorf(api.CodeInvalid, "The shell of %s cannot be gated on this system.", a.title)
		}
		wanted = append(wanted, s.gate.settings...)
		p.note(s.gate.notes...)
	}
	if options.Instruct {
		wanted = append(wanted, p.instructed())
	}
	p.note(s.notes...)
	return wanted, nil
}

func (p *Plan) edit(path string, who holder, wanted []setting) (*draft, error) {
	if name, inProject := within(p.Root, path); inProject {
		// A clone can hold links, but not in .git.
		if err := textfile.CheckWritable(p.Root, name); err != nil && !strings.HasPrefix(name, ".git/") {
			return nil, err
		}
	}
	d := p.open(path)
	if d.begin(p.ledger.Files[path]); d.err == nil {
		for _, other := range d.release(who, wanted) {
			p.note(fmt.Sprintf("Part of %s stays, because %s in %s needs it.", p.shown(path), other.Agent, other.Project))
		}
		for _, s := range wanted {
			d.claim(s, who)
		}
		d.finish()
	}
	if d.err != nil {
		return nil, api.Errorf(api.CodeInvalid, "%s No file was changed.", jsonfile.ProblemOf(p.shown(path), d.err))
	}
	if p.ledger.Files[path] = d.record; len(d.record.Claims) == 0 {
		delete(p.ledger.Files, path)
	}
	return d, nil
}

// advise adds what the owner should know of the state that the plan leads to.
func (p *Plan) advise(a agent, input api.ConnectInput) {
	for _, d := range p.drafts {
		if d.err == nil && d.format != nil {
			d.values, _ = d.format.decode(d.text)
		}
	}
	after := a.setup(p.view)
	entry := p.entry(after.entry)
	if input.Disconnect {
		if p.Gone() {
			p.note(p.Root + " is gone, so only your personal settings change. If it was moved, its own files stay as they are.")
		}
		if entry.ours {
			p.note(fmt.Sprintf("The server %q in %s was not added from here, so it stays. Remove it by hand if nobody needs it.", serverName, p.shown(after.entry.file)))
		}
		return
	}
	if obstacle := p.obstacle(entry, after); obstacle != "" {
		p.note(obstacle)
	}
	switch {
	case input.Options.GateShell:
		p.adviseOnGating(a, after)
	case p.canGate(a) && len(after.gate.installed) > 0 && !input.Options.ShellOff:
		p.note("The shell of " + a.title + " stays gated here, by the hook that another project's connection installed.")
	case input.Options.ShellOff && !after.shellIsOff:
		p.note("The project's own settings turn the shell of " + a.title + " back on. Change " + p.shown(after.entry.file) + ".")
	case input.Options.ShellOff && a.shellSwitch == everywhere:
		p.note("This turns the shell of " + a.title + " off " + everywhere + ", also those that are not connected.")
	case !after.shellIsOff:
		p.note(a.title + " keeps its own shell, so it can still go round the gate.")
	}
}

func (p *Plan) adviseOnGating(a agent, after setup) {
	p.Preview.Carried = p.carriedRules(a.name)
	if a.shellSwitch == everywhere {
		p.note("This gates the shell of " + a.title + " in every project that is open in Runboard. In any other it works as before.")
	}
	if after.shellIsOff {
		p.note("The shell of " + a.title + " is turned off in its settings, so there is nothing to gate yet.")
	}
	if after.gate.obstacle != "" {
		p.note(after.gate.obstacle)
	}
}

func (p *Plan) note(notes ...string) { p.Preview.Notes = appendNew(p.Preview.Notes, notes...) }

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
