package gateway

import (
	"cmp"
	"fmt"
	"slices"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/mcpconfig"
)

func (s *servers) list() api.ServerList {
	s.state.Lock()
	defer s.state.Unlock()
	list := api.ServerList{Problems: s.problems}
	for _, k := range s.known {
		list.Servers = append(list.Servers, s.row(k))
	}
	return list
}

// row needs the state lock.
func (s *servers) row(k *known) api.Server {
	row := k.row
	row.Accepted, row.Shared = k.accepted, s.shared[k.Name]
	running := s.running(k, s.project.Root)
	switch {
	case k.Spec.Disabled:
		row.State = api.ServerOff
	case !k.accepted:
		row.State, row.Remedy = api.ServerWaiting, &api.Remedy{Kind: api.RemedyAccept, Text: "Check what it runs and receives, then accept it."}
	case len(k.outline.Asks) > 0:
		row.State, row.Remedy = api.ServerNeedsSecret, setSecret(k.outline.Asks[0])
		row.Error = fmt.Sprintf("The secret %s is not set.", k.outline.Asks[0])
	case running == nil:
		row.State = api.ServerOff
	default:
		status := running.Status()
		row.State = status.State
		for _, tool := range status.Tools {
			if status.State == api.ServerConnected && mcpconfig.FilterOf(k.Spec).Passes(tool.Name) {
				row.ToolCount++
			}
		}
		if status.Fault != nil {
			row.Error, row.Remedy = status.Fault.Message, &status.Fault.Remedy
			missing := slices.IndexFunc(row.Secrets, func(use api.SecretUse) bool { return use.Source == api.SecretMissing })
			if missing >= 0 && row.Remedy.Kind == api.RemedyEdit {
				row.Remedy = setSecret(row.Secrets[missing].Name)
			}
		}
		if target := running.target.Load(); target != nil && target.Account != nil {
			row.SignedIn = target.Account.SignedIn()
		}
	}
	return row
}

func setSecret(name string) *api.Remedy {
	return &api.Remedy{Kind: api.RemedySetSecret, Secret: name, Text: "Give " + name + " a value. It is kept in the keychain."}
}

func (s *servers) inspect(name string) (api.ServerDetail, error) {
	s.state.Lock()
	defer s.state.Unlock()
	k, err := s.find(name)
	if err != nil {
		return api.ServerDetail{}, err
	}
	detail := api.ServerDetail{Server: s.row(k)}
	running := s.running(k, s.project.Root)
	if running == nil {
		return detail, nil
	}
	status := running.Status()
	detail.Stderr, detail.Implementation = running.Stderr(), status.Implementation
	for _, tool := range status.Tools {
		decision, changed := s.decision(name, tool)
		detail.Tools = append(detail.Tools, api.ServerTool{
			Name: tool.Name, SharedName: s.sharedName(name, tool.Name), Description: tool.Description, InputSchema: tool.Fields["inputSchema"],
			Decision: decision, Changed: changed, Filtered: !mcpconfig.FilterOf(k.Spec).Passes(tool.Name),
			InputSchemaJSON: string(tool.Fields["inputSchema"]),
		})
	}
	return detail, nil
}

// decision needs the state lock.
func (s *servers) decision(server string, tool hub.Tool) (decision api.Decision, changed bool) {
	saved := s.decisions[hub.Origin{Server: server, Tool: tool.Name}]
	if saved.Decision == api.DecisionAllow && saved.Digest != tool.Digest {
		return api.DecisionAsk, true
	}
	return cmp.Or(saved.Decision, api.DecisionAsk), false
}
