package reach

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

func (w *walk) taskRunner(dir, program string, args []string) (known bool) {
	switch program {
	case "npm", "pnpm", "yarn", "bun":
		w.packageManager(dir, args)
	case "turbo", "lerna", "nx":
		for _, name := range operands(args) {
			w.workspaceScripts(dir, name)
		}
	case "npm-run-all", "run-s", "run-p", "concurrently":
		for _, name := range operands(args) {
			w.shell(dir, name)
			for _, script := range slices.Sorted(maps.Keys(scriptsOf(w.tree.Read(path.Join(dir, "package.json"))))) {
				if matches, _ := path.Match(strings.TrimPrefix(name, "npm:"), script); matches {
					w.packageScript(dir, "package.json", script)
				}
			}
		}
	case "composer":
		for _, name := range operands(args) {
			w.packageScript(dir, "composer.json", name)
		}
	case "make", "gmake":
		w.make(dir, args)
	case "just":
		w.just(dir, args)
	case "task", "taskw", "go-task":
		w.task(dir, args)
	default:
		return false
	}
	return true
}

func (w *walk) packageManager(dir string, args []string) {
	folders, members := []string{"--prefix", "-C", "--dir", "--cwd"}, []string{"-w", "--workspace", "--filter", "-F"}
	dir = w.folder(dir, option(args, folders...))
	names := operands(args, slices.Concat(folders, members)...)
	inMembers := option(args, members...) != "" || slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"-r", "--recursive", "-ws", "--workspaces", "workspace", "workspaces"}, arg)
	})
	if run := slices.IndexFunc(names, func(name string) bool {
		return slices.Contains([]string{"run", "run-script", "exec", "dlx", "x"}, name)
	}); run >= 0 {
		names = names[run+1:]
	}
	if len(names) == 0 {
		return
	}
	switch name := names[0]; {
	case inMembers:
		w.workspaceScripts(dir, names[len(names)-1])
	case name == "t":
		w.packageScript(dir, "package.json", "test")
	default:
		w.packageScript(dir, "package.json", name)
		if scriptsOf(w.tree.Read(path.Join(dir, "package.json")))[name] == nil {
			w.command(dir, args[slices.Index(args, name):]) // It may be an installed program.
		}
	}
}

// workspaceScripts follows a script in each package that the change touches, unless that package is new.
func (w *walk) workspaceScripts(dir, name string) {
	for _, file := range w.Paths {
		for member := path.Dir(file); member != dir && isWithin(member, dir); member = path.Dir(member) {
			if w.Before.Has(path.Join(member, "package.json")) {
				w.packageScript(member, "package.json", name)
			}
		}
	}
}

// packageScript follows a script of a package.json or a composer.json, with those that run before and after it.
func (w *walk) packageScript(dir, manifest, name string) {
	file := path.Join(dir, manifest)
	for _, name := range []string{"pre" + name, name, "post" + name} {
		if !w.depend(file, named("script", name), member("scripts", name)) {
			continue
		}
		for _, line := range stringsIn(scriptsOf(w.tree.Read(file))[name]) {
			if other, refers := strings.CutPrefix(line, "@"); refers {
				w.packageScript(dir, manifest, other)
			}
			w.shell(dir, strings.TrimPrefix(line, "@"))
		}
	}
}

func scriptsOf(manifest string) map[string]any {
	scripts, _ := at(ParseJSON(manifest), "scripts").(map[string]any)
	return scripts
}

// ParseJSON reads JSON that may have comments. It gives nil for any other text.
func ParseJSON(text string) (value any) {
	if standard, err := hujson.Standardize([]byte(strings.TrimPrefix(text, "\ufeff"))); err == nil {
		_ = json.Unmarshal(standard, &value) // Standardize has checked it.
	}
	return value
}

// member is the extract for one value of a JSON file.
func member(keys ...string) extract {
	return func(text string) string { return canonical(at(ParseJSON(text), keys...)) }
}

func at(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// canonical gives the same text for the same value, whatever the order of its keys was.
func canonical(value any) string {
	text, _ := json.Marshal(value) // What cannot be written counts as nothing.
	return string(text)
}

// stringsIn gives a string, or the strings of a list.
func stringsIn(value any) (texts []string) {
	for _, item := range listOf(value) {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

func listOf(value any) []any {
	if list, isList := value.([]any); isList {
		return list
	}
	return []any{value}
}
