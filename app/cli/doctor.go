package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the app, the project and each agent; exit 1 if something is broken", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			diagnosis, err := call(s, api.RunDoctor, api.ProjectRef{Project: root})
			if err != nil {
				return err
			}
			if s.json {
				err = printJSON(diagnosis)
			} else {
				err = printDiagnosis(diagnosis)
			}
			if err == nil && !diagnosis.Healthy {
				return exitCode(1)
			}
			return err
		},
	}
}

func printDiagnosis(diagnosis api.Diagnosis) error {
	word := map[bool]string{true: "yes", false: "no"}
	var checks, agents, programs [][]string
	for _, check := range diagnosis.Checks {
		checks = append(checks, []string{check.Name, string(check.Health), check.Detail})
	}
	// The long list comes first, so that the findings are what stays on the screen.
	var err error
	if diagnosis.Environment != nil {
		for _, program := range diagnosis.Environment.Programs {
			programs = append(programs, []string{program.Name, cmp.Or(program.Path, "not found")})
		}
		err = printTable([]string{"PROGRAM", "RESOLVES TO"}, programs)
		show("")
	}
	for _, agent := range diagnosis.Agents {
		bypass := word[agent.Bypass]
		if !agent.Installed && !agent.Connected {
			bypass = "-"
		}
		agents = append(agents, []string{agent.Agent, word[agent.Installed], word[agent.Connected], bypass})
	}
	err = errors.Join(err, printTable([]string{"AGENT", "INSTALLED", "CONNECTED", "CAN GO ROUND THE GATE"}, agents))
	show("")
	err = errors.Join(err, printTable([]string{"CHECK", "RESULT", "DETAIL"}, checks))
	for _, agent := range diagnosis.Agents {
		if agent.Obstacle != "" {
			show("\n%s: %s", agent.Agent, agent.Obstacle)
		}
	}
	for _, problem := range diagnosis.Problems {
		show("\n%s", problem)
	}
	return err
}
