package connections

import (
	"context"
	"slices"

	"runboard/backend/api"
	"runboard/backend/connect"
)

const awaitedSetting = "awaited_agents"

// awaited is an agent that was connected, and whose first command the owner has not acknowledged yet.
type awaited struct {
	Project string `json:"project"`
	Agent   string `json:"agent"`
	// After is the position of the newest run at the moment of connecting.
	After int64 `json:"after"`
}

func (s *service) awaitedAgents() (all []awaited, err error) {
	err = s.DB.Setting(awaitedSetting, &all)
	return all, err
}

// await starts the wait for an agent's first command anew, or with wanted false ends it. It needs s.writing.
func (s *service) await(project, agent string, wanted bool) error {
	all, err := s.awaitedAgents()
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(a awaited) bool { return a.Project == project && a.Agent == agent })
	if wanted {
		newest, err := s.DB.NewestRunPosition()
		if err != nil {
			return err
		}
		all = append(all, awaited{Project: project, Agent: agent, After: newest})
	}
	return s.DB.SaveSetting(awaitedSetting, all)
}

func (s *service) listAwaited(_ context.Context, in api.ProjectRef) (list []api.AwaitedAgent, _ error) {
	all, err := s.awaitedAgents()
	for _, a := range all {
		if a.Project == in.Project {
			list = append(list, connect.Describe(a.Agent).AwaitedAgent)
		}
	}
	return list, err
}

// firstCommands goes by the name that an agent calls itself, so that the work of one agent never vouches for another's set-up.
func (s *service) firstCommands(_ context.Context, in api.ProjectRef) (list []api.FirstCommand, _ error) {
	all, err := s.awaitedAgents()
	if err != nil {
		return nil, err
	}
	for _, a := range all {
		if a.Project != in.Project {
			continue
		}
		agent := connect.Describe(a.Agent)
		run, found, err := s.DB.FirstRunBy(a.Project, agent.CallsItself, a.After, probeLine)
		if err != nil {
			return nil, err
		}
		if found {
			list = append(list, api.FirstCommand{Agent: agent.AwaitedAgent, Run: run.Run})
		}
	}
	return list, nil
}

func (s *service) stopAwaiting(_ context.Context, in api.ProjectRef) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	all, err := s.awaitedAgents()
	if err != nil {
		return err
	}
	defer s.Bus.Changed(in.Project, api.TopicConnections)
	return s.DB.SaveSetting(awaitedSetting, slices.DeleteFunc(all, func(a awaited) bool { return a.Project == in.Project }))
}
