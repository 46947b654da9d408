package confinement

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

// choices are what the owner has decided about one project's sandbox.
type choices struct {
	enabled, decided bool
	grants           []api.Grant
}

func (c *Confinement) choicesOf(project string) (chosen choices, err error) {
	if cached, ok := c.chosen.Load(project); ok {
		return cached.(choices), nil
	}
	c.choosing.Lock()
	defer c.choosing.Unlock()
	chosen.enabled, chosen.decided, err = c.parts.DB.SandboxSwitch(project)
	if err == nil {
		chosen.grants, err = c.parts.DB.SandboxGrants(project)
	}
	if err == nil {
		c.chosen.Store(project, chosen)
	}
	return chosen, err
}

// choose writes a change of the owner's to the disk, and tells the screens.
func (c *Confinement) choose(change func(*store.Tx) error) error {
	c.choosing.Lock()
	err := c.parts.DB.Decide(change)
	c.chosen.Clear() // A grant may hold in all projects.
	c.choosing.Unlock()
	c.parts.Bus.Changed("", api.TopicSandbox, api.TopicRules, api.TopicRequests)
	return err
}

// edit is the history's entry for a change that the owner made by hand. An answer to a request has its own entry.
func edit(project string, by api.Actor, subject, note string) api.HistoryEntry {
	return api.HistoryEntry{Project: project, Ruling: api.RulingEdited, By: by.String(), Subject: subject, Note: note}
}

func addGrants(tx *store.Tx, project string, needs []api.Need, everywhere bool) (err error) {
	for _, need := range needs {
		err = cmp.Or(err, tx.AddSandboxGrant(project, api.Grant{Need: need, Everywhere: everywhere, KeptAt: time.Now()}))
	}
	return err
}

// Remember keeps the needs of a call that the owner answered with "Always", and says what it saved.
func (c *Confinement) Remember(project string, needs []api.Need, everywhere bool) (saved string, err error) {
	defer c.settleQuestions()
	return c.saveAnswer(project, needs, everywhere)
}

func (c *Confinement) saveAnswer(project string, needs []api.Need, everywhere bool) (saved string, err error) {
	if err := c.checkKeepable(needs, everywhere); err != nil {
		return "", err
	}
	if err := c.choose(func(tx *store.Tx) error { return addGrants(tx, project, needs, everywhere) }); err != nil {
		return "", err
	}
	return "Allowed " + Describe(needs) + where(everywhere), nil
}

func (c *Confinement) checkKeepable(needs []api.Need, everywhere bool) error {
	for _, need := range needs {
		if c.parts.Masker.String(need.Name) != need.Name {
			return api.Errorf(api.CodeInvalid, "This holds a secret, so it cannot be kept. Allow it once.")
		}
		if everywhere && need.Kind == api.NeedOutside {
			return api.Errorf(api.CodeInvalid, "A line can leave the sandbox only in one project, since it may mean something else in another.")
		}
	}
	return nil
}

func where(everywhere bool) string {
	if everywhere {
		return " in all projects."
	}
	return " in this project."
}

// Describe words needs as the object of "allow".
func Describe(needs []api.Need) string {
	var parts []string
	for _, need := range needs {
		switch need.Kind {
		case api.NeedFolder:
			parts = append(parts, "writing in "+need.Name)
		case api.NeedSignIn:
			parts = append(parts, "the sign-in in "+need.Name)
		case api.NeedOutside:
			parts = append(parts, "this very line outside the sandbox")
		default:
			parts = append(parts, "connections to "+need.Name)
		}
	}
	return strings.Join(parts, ", and ")
}

// Names words needs as a caller would ask for them.
func Names(needs []api.Need) string {
	var names []string
	for _, need := range needs {
		if need.Kind == api.NeedOutside {
			need.Name = string(api.NeedOutside)
		}
		names = append(names, need.Name)
	}
	return strings.Join(names, ", ")
}

// isKept reports whether the owner has a grant for the need at this moment. When in doubt, they have none.
func (c *Confinement) isKept(project string, need api.Need) bool {
	chosen, _ := c.choicesOf(project)
	return slices.ContainsFunc(chosen.grants, func(grant api.Grant) bool { return grant.Need == need })
}
