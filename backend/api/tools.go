package api

// Operations on the tools that a project brings or selects.
var (
	GetTools = query[ToolsInput, Tools]("projects.tools", TopicRules)
	// AllowTools lets the project's tools take the place of the system's in runs that are not confined.
	AllowTools = command[AllowToolsInput, None]("projects.allowTools")
)

// ToolsInput names a folder of a project or of a worktree. Without Dir it is the project's root.
type ToolsInput struct {
	Project string `json:"project"`
	Dir     string `json:"dir,omitzero"`
}

// AllowToolsInput is the owner's choice for one project.
type AllowToolsInput struct {
	Project string `json:"project"`
	Allowed bool   `json:"allowed"`
}

// Tools are what a folder selects.
type Tools struct {
	Allowed bool `json:"allowed"`
	// Path has the folders of programs, in the order in which they are searched.
	Path []string `json:"path"`
	// Managers are direnv and mise, each with the file that it would load as its Path.
	Managers []Program `json:"managers"`
}
