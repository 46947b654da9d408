package api

import "time"

// Operations on projects.
var (
	ListProjects = query[None, []Project]("projects.list", TopicProjects, TopicTrust, TopicRules, TopicActions)
	// OpenProject takes any folder; one inside a repository opens that repository.
	OpenProject  = command[ProjectRef, Project]("projects.open")
	CloseProject = command[ProjectRef, None]("projects.close")
	// SuggestSetup finds actions and starter rules that the project does not have yet.
	SuggestSetup = query[ProjectRef, Setup]("projects.suggest", TopicRules, TopicActions)
	// InitProject adds the chosen actions and rules, accepted, and overwrites nothing.
	InitProject = command[InitInput, InitResult]("projects.init")
	// ListFolder serves the folder picker and the file inputs of actions.
	ListFolder         = ownerQuery[FolderInput, Folder]("projects.listFolder", noTopic)
	GetEnvironment     = query[ProjectRef, Environment]("projects.environment", TopicRules, TopicActions)
	RefreshEnvironment = command[ProjectRef, Environment]("projects.refreshEnvironment")
)

// Project is an open repository or folder.
type Project struct {
	Root string `json:"root"`
	Name string `json:"name"`
	// Initialized is false until the project has an allowlist or an actions file.
	Initialized bool `json:"initialized"`
	// Missing is set when the folder is gone.
	Missing bool `json:"missing,omitzero"`
	// Changes counts the outside changes that wait for acceptance.
	Changes  int       `json:"changes"`
	Problems []Problem `json:"problems"`
}

// Setup is what the app offers a project.
type Setup struct {
	Actions []FoundAction `json:"actions"`
	Rules   []Rule        `json:"rules"`
	// Problems are in the files that were searched for actions.
	Problems []Problem `json:"problems"`
}

// FoundAction is an action found in a build file.
type FoundAction struct {
	Action Action `json:"action"`
	// Source is the file it came from, relative to the project.
	Source string `json:"source"`
	// Recommended ones are ticked at first: tests, linters, builds, dev servers.
	Recommended bool `json:"recommended"`
}

// InitInput is the part of a Setup that the owner chose.
type InitInput struct {
	Project string   `json:"project"`
	Actions []Action `json:"actions"`
	Rules   []Rule   `json:"rules"`
}

// InitResult lists the files written, relative to the project.
type InitResult struct {
	Written []string `json:"written"`
}

// FolderInput names a folder; empty means the home folder.
type FolderInput struct {
	Path  string `json:"path"`
	Files bool   `json:"files,omitzero"`
}

// Folder is a listing.
type Folder struct {
	Path    string        `json:"path"`
	Parent  string        `json:"parent"`
	Entries []FolderEntry `json:"entries"`
}

// FolderEntry is one name in a Folder.
type FolderEntry struct {
	Name       string `json:"name"`
	Path       string `json:"path"`
	Dir        bool   `json:"dir"`
	Repository bool   `json:"repository"`
}

// Environment describes what runs get from the login shell. It holds no values but PATH.
type Environment struct {
	Shell      string    `json:"shell"`
	CapturedAt time.Time `json:"captured_at"`
	// Error says why the app's own environment is used instead.
	Error    string    `json:"error,omitzero"`
	Path     []string  `json:"path"`
	Programs []Program `json:"programs"`
	// Optional names the Programs that only rules name. Nothing is amiss if one is not installed.
	Optional []string `json:"optional,omitzero"`
}

// Program is a name that rules or actions use, and where it resolves; Path is empty if nowhere.
type Program struct {
	Name string `json:"name"`
	Path string `json:"path"`
}
