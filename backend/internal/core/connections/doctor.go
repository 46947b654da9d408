package connections

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/connect"
)

type findings struct{ api.Diagnosis }

func (f *findings) add(name string, health api.Health, format string, args ...any) {
	f.Checks = append(f.Checks, api.HealthCheck{Name: name, Health: health, Detail: fmt.Sprintf(format, args...)})
}

// doctor changes nothing, and opens no project. Its test lines are recorded among the runs.
func (s *service) doctor(ctx context.Context, in api.ProjectRef) (api.Diagnosis, error) {
	site, ledger, err := s.load(api.ConnectInput{Project: in.Project})
	if err != nil {
		return api.Diagnosis{}, err
	}
	f := findings{api.Diagnosis{Agents: connect.Inspect(site, ledger)}}
	status := s.Status()
	f.checkApp(status)
	if err := s.CheckKeychain(); err != nil {
		f.add("Keychain", api.HealthWarning, "%v Only secrets and bearer access need it.", err)
	} else {
		f.add("Keychain", api.HealthOK, "Secrets can be stored.")
	}
	project, err := s.Projects.Peek(site.Root)
	if err != nil {
		return api.Diagnosis{}, err
	}
	summary, open := project.Summary(), slices.Contains(status.Projects, site.Root)
	f.checkProject(summary, open)
	if open {
		environment, err := s.Environment(ctx, site.Root)
		if err != nil {
			return api.Diagnosis{}, err
		}
		f.checkEnvironment(environment)
		if s.Program != "" {
			s.checkRoutes(ctx, &f, site, ledger, status.Running)
		}
	}
	if s.TestSandbox != nil {
		sandbox, err := s.TestSandbox(project.Root)
		if err != nil {
			return api.Diagnosis{}, err
		}
		f.checkSandbox(sandbox)
	}
	f.Problems = summary.Problems
	for _, agent := range f.Agents {
		for _, problem := range agent.Problems {
			if !slices.Contains(f.Problems, problem) {
				f.Problems = append(f.Problems, problem)
			}
		}
	}
	f.Healthy = !slices.ContainsFunc(f.Checks, func(c api.HealthCheck) bool { return c.Health == api.HealthFailed }) &&
		!slices.ContainsFunc(f.Problems, func(p api.Problem) bool { return !p.Warning }) &&
		// A teammate's entry for an agent that the owner does not use is no fault.
		!slices.ContainsFunc(f.Agents, func(a api.Connection) bool { return a.Obstacle != "" && (a.Managed || a.Installed) })
	return f.Diagnosis, nil
}

func (f *findings) checkApp(status api.Status) {
	if !status.Running {
		f.add("App", api.HealthWarning, "Runboard %s is not running. Start it with `runboard open` or `runboard serve`.", status.Version)
		if fault := portFault(status); fault != "" {
			f.add("Port", api.HealthFailed, "%s Free it, or choose another in Settings.", fault)
			return
		}
		f.add("Port", api.HealthOK, "%s is free.", status.Listen)
		return
	}
	f.add("App", api.HealthOK, "Runboard %s is running (pid %d).", status.Version, status.PID)
	if status.ListenError != "" {
		f.add("Port", api.HealthFailed, "%s Choose another in Settings.", status.ListenError)
	} else {
		f.add("Port", api.HealthOK, "Agents reach it at %s.", status.URL)
	}
}

func (f *findings) checkProject(project api.Project, open bool) {
	switch {
	case !open:
		f.add("Project", api.HealthWarning, "%s is not open, so agents are refused there. `runboard init` or `runboard open` opens it.", project.Root)
	case project.Changes > 0:
		f.add("Project", api.HealthWarning, "%d change(s) wait for your review, in the app or with `runboard trust`.", project.Changes)
	case !project.Initialized:
		f.add("Project", api.HealthWarning, "It has no rules yet, so without the sandbox every command asks. `runboard init` adds starter rules.")
	default:
		f.add("Project", api.HealthOK, "%s is open, and nothing waits for review.", project.Root)
	}
}

func (f *findings) checkSandbox(sandbox api.Sandbox) {
	switch {
	case sandbox.Enabled && sandbox.Available:
		f.add("Sandbox", api.HealthOK, "It is on. In its self-test, a write outside and a connection out both failed.")
	case sandbox.Enabled:
		f.add("Sandbox", api.HealthFailed, "It is on but does not work, so lines that no rule covers ask. %s %s", sandbox.Reason, sandbox.Remedy)
	case sandbox.Available:
		f.add("Sandbox", api.HealthOK, "It is off, and would work here. `runboard sandbox on` turns it on.")
	default:
		f.add("Sandbox", api.HealthWarning, "It is off, and would not work here. %s %s", sandbox.Reason, sandbox.Remedy)
	}
}

func (f *findings) checkEnvironment(environment api.Environment) {
	f.Environment = &environment
	if environment.Error != "" {
		f.add("Login shell", api.HealthWarning, "%s", environment.Error)
	} else {
		f.add("Login shell", api.HealthOK, "Runs get the environment of %s.", environment.Shell)
	}
	var missing, unneeded []string
	for _, program := range environment.Programs {
		if program.Path == "" && slices.Contains(environment.Optional, program.Name) {
			unneeded = append(unneeded, program.Name)
		} else if program.Path == "" {
			missing = append(missing, program.Name)
		}
	}
	switch {
	case len(missing) > 0:
		f.add("Programs", api.HealthWarning, "Runs need %s, which the login shell does not find.", strings.Join(missing, ", "))
	case len(unneeded) > 0:
		f.add("Programs", api.HealthOK, "All that actions name are found. Rules also allow %s, which the login shell does not find.", strings.Join(unneeded, ", "))
	default:
		f.add("Programs", api.HealthOK, "All %d that rules and actions name are found.", len(environment.Programs))
	}
}
