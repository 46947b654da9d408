package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

func wordIn(words string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?i)(^|[^a-z0-9])(` + words + `)($|[^a-z0-9])`)
}

var (
	everyday = lazyregexp.New(`(?i)^(\w+:)?(tests?|e2e|lint|vet|clippy|check|type-?check|types|tsc|build|dev|start|serve)([:_-][a-z0-9]+)?$`)
	risky    = wordIn(`deploy|publish|release|ship|push|upload|clean|reset|drop|destroy|delete|remove|rm|prune|purge|nuke|` +
		`install|uninstall|migrate|seed|prod|production|fix|write|update|bump`)
	riskyScript = lazyregexp.New(`\b(deploy|publish|git push|docker push|sudo|terraform (apply|destroy)|kubectl (apply|delete))\b`)

	finite        = wordIn(`build|compile|install|setup|deps|stop|down|clean|reset|migrate|seed|deploy|lint|tests?`)
	serviceName   = wordIn(`dev|start|serve|server|preview|storybook`)
	watching      = wordIn(`watch`)
	serviceScript = lazyregexp.New(`(^|&& )(vite( dev| serve| preview)?( -.*)?$|(next|nuxt|astro|wrangler) (dev|start)\b|nodemon\b|webpack(-dev-server| serve)\b)|--watch(All)?( |$)`)

	notInName = lazyregexp.New(`[^\pL\pN_.:/-]+`)
)

// Actions lists what the project's build files can do, under unique names. The
// main test action is named test, and the one that fetches the dependencies install.
// Problems are in the files that were searched.
func Actions(root string) ([]api.FoundAction, []api.Problem) {
	s := scan(root)
	tasks := s.usable()
	mainTest := mainTestOf(tasks)
	var found []api.FoundAction
	install, installs := s.install()
	taken := map[string]bool{"test": true, "install": installs}
	for i, t := range tasks {
		name := "test"
		if i != mainTest {
			name = t.freeName(taken)
		}
		taken[name] = true
		action := actions.Normalize(api.Action{Name: name, Command: t.line(), Description: t.summary(), Service: t.service()})
		if actions.Validate(action) == nil {
			action.Toolbar = slices.Contains([]string{"test", "lint", "build", "dev"}, action.Name)
			found = append(found, api.FoundAction{Action: action, Source: t.source, Recommended: i == mainTest || t.recommended()})
		}
	}
	if installs {
		found = append(found, install)
	}
	return found, s.problems
}

// usable leaves out repeats, and names that a tool would read as an option or an action as a placeholder.
func (s *search) usable() []task {
	lines := map[string]bool{}
	return slices.DeleteFunc(s.tasks, func(t task) bool {
		odd := strings.ContainsFunc(t.name+t.dir, func(r rune) bool { return r == '{' || !unicode.IsPrint(r) })
		if odd || strings.TrimSpace(t.name) == "" || t.name[0] == '-' || t.name[0] == '_' {
			return true
		}
		line := t.line()
		repeated := lines[line]
		lines[line] = true
		return repeated
	})
}

func mainTestOf(tasks []task) int {
	for _, atRoot := range []bool{true, false} {
		for _, name := range []string{"test", "tests", "test:all", "test-all", "test:unit", "test-unit"} {
			if i := slices.IndexFunc(tasks, func(t task) bool { return t.name == name && (t.dir == ".") == atRoot && !t.service() }); i >= 0 {
				return i
			}
		}
	}
	return -1
}

func (t task) freeName(taken map[string]bool) string {
	short, long := t.name, t.tool+":"+t.name
	if t.dir != "." {
		short, long = path.Base(t.dir)+":"+t.name, t.dir+":"+t.name
		if short == long {
			long = t.dir + ":" + t.tool + ":" + t.name
		}
	}
	// Cards list their actions between commas.
	name := notInName.ReplaceAllString(short, "-")
	long = notInName.ReplaceAllString(long, "-")
	if taken[name] {
		name = long
	}
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", long, n)
	}
	return name
}

func (t task) line() string {
	switch {
	case t.dir == ".":
		return quote(t.argv...)
	case t.dir[0] == '-':
		return quote("cd", "./"+t.dir) + " && " + quote(t.argv...)
	}
	return quote("cd", t.dir) + " && " + quote(t.argv...)
}

func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// Only a NUL cannot be quoted, and usable has dropped those.
		quoted[i], _ = syntax.Quote(word, syntax.LangBash)
	}
	return strings.Join(quoted, " ")
}

func (t task) summary() string {
	const longest = 160
	text := []rune(strings.Join(strings.Fields(cmp.Or(t.description, t.script)), " "))
	if len(text) > longest {
		return string(text[:longest-1]) + "…"
	}
	return string(text)
}

func (t task) service() bool {
	return watching.MatchString(t.name) || serviceScript.MatchString(t.script) || serviceName.MatchString(t.name) && !finite.MatchString(t.name)
}

// recommended ones are the everyday tasks: of a subproject, only those with a one-word name.
func (t task) recommended() bool {
	minor := t.dir != "." && strings.ContainsAny(t.name, ":-_") || watching.MatchString(t.name)
	return everyday.MatchString(t.name) && !minor && !risky.MatchString(t.name) && !riskyScript.MatchString(t.script)
}
