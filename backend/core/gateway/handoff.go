package gateway

import "runboard/backend/core/workspace"

// Serving gives the gateway that holds an open project's servers.
func Serving(project *workspace.Project) *Gateway {
	found, _ := workspace.SectionOf[*servers](project)
	return found.Gateway
}
