package reach

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"runboard/backend/internal/lazyregexp"
)

var (
	taskfileNames = []string{"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}
	taskTemplate  = lazyregexp.New(`\{\{.*?\}\}`)
)

func parseYAML(text string) (value any) {
	_ = yaml.Unmarshal([]byte(text), &value) // A file that does not parse has no tasks.
	return value
}

func (w *walk) task(dir string, args []string) {
	dir = w.folder(dir, option(args, "-d", "--dir"))
	file := w.first(dir, slices.Concat([]string{cmp.Or(option(args, "-t", "--taskfile"), taskfileNames[0])}, taskfileNames)...)
	names := operands(args, "-d", "--dir", "-t", "--taskfile")
	if len(names) == 0 {
		names = []string{"default"}
	}
	for _, name := range names {
		w.followTask(dir, file, name)
	}
}

func (w *walk) followTask(dir, file, name string) {
	if file == "" || !w.depend(file, named("task", name), func(text string) string { return canonical(taskIn(parseYAML(text), name)) }) {
		return
	}
	taskfile := parseYAML(w.tree.Read(file))
	task := taskIn(taskfile, name)
	if namespace, inner, found := strings.Cut(name, ":"); found && task == nil {
		include := at(taskfile, "includes", namespace)
		for _, target := range stringsIn([]any{include, at(include, "taskfile")}) {
			target = path.Join(path.Dir(file), target)
			w.followTask(w.folder(dir, textOf(at(include, "dir"))), cmp.Or(w.first(target, taskfileNames...), target), inner)
		}
	}
	here := w.folder(dir, textOf(at(task, "dir")))
	for _, step := range slices.Concat(listOf(task), listOf(at(task, "cmds"))) {
		for _, line := range stringsIn([]any{step, at(step, "cmd")}) {
			w.shell(here, w.fillTask(file, taskfile, task, line))
		}
		for _, other := range stringsIn(at(step, "task")) {
			w.followTask(dir, file, other)
		}
	}
	for _, dependency := range listOf(at(task, "deps")) {
		for _, other := range stringsIn([]any{dependency, at(dependency, "task")}) {
			w.followTask(dir, file, other)
		}
	}
}

// fillTask fills in the variables of a task's line, and depends on those that the file as a whole declares.
func (w *walk) fillTask(file string, taskfile, task any, line string) string {
	return taskTemplate.ReplaceAllStringFunc(line, func(template string) string {
		name := strings.Trim(template, "{}. ")
		w.depend(file, named("variable", name), func(text string) string { return canonical(at(parseYAML(text), "vars", name)) })
		return cmp.Or(textOf(at(task, "vars", name)), textOf(at(taskfile, "vars", name)), "$unknown")
	})
}

// taskIn gives a task without its descriptions, or nil.
func taskIn(taskfile any, name string) any {
	task := at(taskfile, "tasks", name)
	if fields, isObject := task.(map[string]any); isObject {
		maps.DeleteFunc(fields, func(key string, _ any) bool { return key == "desc" || key == "summary" })
	}
	return task
}

func textOf(value any) string {
	text, _ := value.(string)
	return text
}
