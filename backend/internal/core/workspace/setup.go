package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/discover"
	"runboard/backend/policy"
	"runboard/backend/textfile"
)

// Suggest finds actions and starter rules that the project does not have yet.
func (p *Project) Suggest() api.Setup {
	current := p.Policy()
	found, problems := discover.Actions(p.Root)
	return api.Setup{
		Problems: problems,
		Actions: slices.DeleteFunc(found, func(offer api.FoundAction) bool {
			return slices.ContainsFunc(current.Actions, func(has api.ActionEntry) bool {
				return has.Action.Name == offer.Action.Name || has.Action.Command == offer.Action.Command
			})
		}),
		Rules: slices.DeleteFunc(append(discover.Rules(p.Root), policy.Starter()...), func(offer api.Rule) bool {
			return slices.ContainsFunc(current.entries, func(has api.RuleEntry) bool {
				// A rule from before the sandbox does not let its command out, so the one that does is still offered.
				lacksOutside := offer.Outside && !has.Rule.Outside && has.Rule.Decision == api.DecisionAllow
				return has.Rule.Pattern == offer.Pattern && has.Card == "" && !lacksOutside
			})
		}),
	}
}

// Init adds the chosen actions and rules, all or none. It changes no entry that is there.
func (p *Project) Init(by string, chosen api.InitInput) (api.InitResult, error) {
	var result api.InitResult
	rules, err := tidyRules(chosen.Rules)
	if err != nil {
		return result, err
	}
	err = p.edit(by, func(s *save) error {
		if len(chosen.Actions) > 0 {
			if err := s.replaceAction("", chosen.Actions); err != nil {
				return err
			}
		}
		err := s.replaceRule("", rules, scopeFor(rules, false))
		for _, file := range s.files {
			result.Written = append(result.Written, file.name)
		}
		return err
	})
	if err != nil {
		return api.InitResult{}, err
	}
	return result, nil
}

func listFolder(input api.FolderInput) (api.Folder, error) {
	path := ExpandHome(cmp.Or(input.Path, "~"))
	path, _ = filepath.Abs(path)
	names, err := os.ReadDir(path)
	if err != nil {
		return api.Folder{}, api.Errorf(api.CodeNotFound, "That folder cannot be read: %v.", err)
	}
	folder := api.Folder{Path: path}
	if parent := filepath.Dir(path); parent != path {
		folder.Parent = parent
	}
	for _, name := range names {
		entry := api.FolderEntry{Name: name.Name(), Path: filepath.Join(path, name.Name())}
		if textfile.IsFolder(entry.Path) {
			_, err := os.Lstat(filepath.Join(entry.Path, ".git"))
			entry.Dir, entry.Repository = true, err == nil
		}
		if input.Files && entry.Name != ".git" || entry.Dir && !strings.HasPrefix(entry.Name, ".") {
			folder.Entries = append(folder.Entries, entry)
		}
	}
	return folder, nil
}
