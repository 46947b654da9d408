package mcpconfig

import (
	"path"
	"slices"

	"runboard/backend/api"
)

// Filter is an entry's allowedTools and disallowedTools. A name may use *.
type Filter struct {
	// Allowed allows all when it is nil.
	Allowed    []string `json:"allowed,omitzero"`
	Disallowed []string `json:"disallowed,omitzero"`
}

// FilterOf gives a spec's filter.
func FilterOf(spec api.ServerSpec) Filter { return Filter{spec.AllowedTools, spec.DisallowedTools} }

// Passes reports whether a tool may be listed and called.
func (f Filter) Passes(tool string) bool {
	names := func(pattern string) bool {
		matched, _ := path.Match(pattern, tool)
		return matched || pattern == tool || pattern == "*"
	}
	return (f.Allowed == nil || slices.ContainsFunc(f.Allowed, names)) && !slices.ContainsFunc(f.Disallowed, names)
}

// Within reports whether f is sure to pass no tool that wider would not.
func (f Filter) Within(wider Filter) bool {
	subset := func(part, whole []string) bool {
		return !slices.ContainsFunc(part, func(name string) bool { return !slices.Contains(whole, name) })
	}
	return subset(wider.Disallowed, f.Disallowed) && (wider.Allowed == nil || f.Allowed != nil && subset(f.Allowed, wider.Allowed))
}
