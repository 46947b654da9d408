package discover

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/textfile"
)

var (
	taskfileNames = []string{
		"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml",
		"Taskfile.dist.yml", "taskfile.dist.yml", "Taskfile.dist.yaml", "taskfile.dist.yaml",
	}
	yamlPlace    = lazyregexp.New(`line (\d+): (.*)`)
	passesToTask = lazyregexp.New(`(?i)task.* "\$@"`)
)

const maxWrapperBytes = 64 << 10

// taskWrappers are where a project keeps a script that runs its own version of Task, which then need not be installed.
var taskWrappers = []string{"./taskw", "./task", "bin/task", "build/task", "scripts/task", "tools/task"}

func (s *search) taskfile() { s.includeTaskfile(s.taskProgram(), s.first(".", taskfileNames...), "") }

func (s *search) taskProgram() string {
	for _, wrapper := range taskWrappers {
		if info, err := os.Lstat(filepath.Join(s.root, wrapper)); err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0 && s.isTaskWrapper(wrapper) {
			return wrapper
		}
	}
	return "task"
}

// isTaskWrapper tells a script that passes its arguments on from a built program that happens to be called task.
func (s *search) isTaskWrapper(file string) bool {
	script, err := textfile.Read(filepath.Join(s.root, file), maxWrapperBytes)
	return err == nil && textfile.Inside(s.root, file) && strings.HasPrefix(script.Text, "#!") && passesToTask.MatchString(script.Text)
}

func (s *search) includeTaskfile(program, file, namespace string) {
	var taskfile struct{ Tasks, Includes yaml.Node }
	if len(s.seen) > maxFolders || !s.readYAML(file, &taskfile) {
		return
	}
	eachMember(&taskfile.Tasks, func(name string, node *yaml.Node) {
		var details struct {
			Desc     string
			Internal bool
			Requires struct{ Vars []yaml.Node }
		}
		// A task may also be a bare command or a list of them, which has no details.
		_ = node.Decode(&details)
		if details.Internal || len(details.Requires.Vars) > 0 || name == "default" || name == "<<" || strings.HasPrefix(name, "_") || strings.ContainsAny(name, "*=") {
			return
		}
		name = namespace + name
		s.tasks = append(s.tasks, task{name: name, tool: "task", argv: []string{program, name}, dir: ".", source: file, description: details.Desc, exact: true})
	})
	eachMember(&taskfile.Includes, func(name string, node *yaml.Node) {
		var include struct {
			Taskfile          string
			Internal, Flatten bool
		}
		_ = node.Decode(&include)
		if include.Internal {
			return
		}
		if name += ":"; include.Flatten {
			name = ""
		}
		target := path.Join(path.Dir(file), cmp.Or(include.Taskfile, node.Value))
		if ext := path.Ext(target); ext != ".yml" && ext != ".yaml" {
			target = s.first(target, taskfileNames...)
		}
		s.includeTaskfile(program, target, namespace+name)
	})
}

func eachMember(mapping *yaml.Node, visit func(key string, value *yaml.Node)) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		visit(mapping.Content[i].Value, mapping.Content[i+1])
	}
}

func (s *search) readYAML(file string, target any) bool {
	text, ok := s.read(file)
	if !ok {
		return false
	}
	err := yaml.Unmarshal([]byte(text), target)
	if err != nil {
		line, cause := 0, strings.TrimPrefix(err.Error(), "yaml: ")
		if place := yamlPlace.FindStringSubmatch(cause); place != nil {
			line, _ = strconv.Atoi(place[1])
			cause = place[2]
		}
		if strings.Contains(cause, "cannot start any token") {
			cause = "a tab indents the line, or a value starts with @ or ` and lacks quotes"
		}
		s.problems = append(s.problems, api.Problem{File: file, Line: line, Message: "Not valid YAML: " + cause + "."})
	}
	return err == nil
}
