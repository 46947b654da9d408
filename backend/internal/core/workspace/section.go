package workspace

import "runboard/backend/api"

// NoFiles is embedded in a Section that reads none of the project's files, and so has nothing to reload, review or accept.
type NoFiles struct{}

// Reload does nothing.
func (NoFiles) Reload() {}

// Review lists nothing.
func (NoFiles) Review() api.Review { return api.Review{} }

// Accept accepts nothing.
func (NoFiles) Accept(string, []string) error { return nil }
