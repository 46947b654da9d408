package suite

import (
	"slices"
	"strings"
)

// Jest, Vitest, Mocha, Jasmine, node:test and Playwright all declare a test by a chain of calls,
// such as test.skip.each(table)("title", run). No pattern can skip the table, so the chain is walked.

var (
	javaScriptHead = re(`(?:^|[^\w.$])((?:t\.test|Deno\.test|[xf]?(?:it|test|describe|context|suite|specify))\b)`)
	javaScriptLink = re("^\\s*(?:\\.(\\w+)|\\(|`[^`]*`)")
	// javaScriptOption matches node:test's and Vitest's options, as in test("title", { skip: true }, run).
	javaScriptOption = re(`\b(skip|todo|only)\s*:\s*([^,}]*)`)

	neutralModifiers  = []string{"describe", "each", "for", "concurrent", "sequential", "serial", "parallel", "shuffle"}
	skippingModifiers = []string{"skip", "fixme", "ignore", "fail", "fails", "failing"}
	// A todo is no news on a new test, which is also how a conditional skip is treated.
	conditionalModifiers = []string{"skipIf", "runIf", "todo"}
)

func javaScriptTests(s *source) (blocks []*block, marks []*mark) {
	for _, found := range s.matches(javaScriptHead) {
		at, head := found[2], s.code[found[2]:found[3]]
		modifiers, arguments, isCall := s.chain(found[3])
		if !isCall {
			continue
		}
		m := markOfChain(head, modifiers)
		if m != nil {
			m.at = at
			marks = append(marks, m)
		}
		if !s.declares(arguments) {
			if m != nil {
				// This is Playwright's test.skip(condition, reason), inside a test or a group.
				m.conditional = s.isGuarded(at) || len(arguments) > 0 && s.argument(arguments[0]) != "true"
			}
			continue
		}
		isGroup := slices.Contains(modifiers, "describe") || !strings.HasSuffix(head, "it") && !strings.HasSuffix(head, "test") && !strings.HasSuffix(head, "specify")
		b := s.declare(arguments[0][0], arguments[0][1], isGroup)
		b.start, b.end = at, arguments[len(arguments)-1][1]
		b.body = s.text[arguments[0][1]:b.end]
		if _, function, found := strings.Cut(b.body, "=>"); found {
			b.body = function
		}
		blocks = append(blocks, b)
		if len(arguments) > 1 && s.code[arguments[1][0]] == '{' {
			marks = append(marks, s.optionMarks(arguments[1])...)
		}
	}
	return blocks, marks
}

// chain reads what follows a name such as "test". It gives the arguments of the last call, and false for any chain that is not a test's.
func (s *source) chain(at int) (modifiers []string, arguments [][2]int, isCall bool) {
	for {
		link := javaScriptLink.FindStringSubmatch(s.code[at:])
		switch {
		case link == nil:
			return modifiers, arguments, isCall
		case link[1] != "":
			if !slices.Contains(slices.Concat(neutralModifiers, skippingModifiers, conditionalModifiers, []string{"only"}), link[1]) {
				return modifiers, arguments, isCall
			}
			modifiers, at, isCall = append(modifiers, link[1]), at+len(link[0]), false
		case strings.HasSuffix(link[0], "("):
			arguments, at = s.arguments(at + len(link[0]) - 1)
			isCall = true
		default:
			at += len(link[0])
		}
	}
}

func markOfChain(head string, modifiers []string) *mark {
	has := func(names []string) bool {
		return slices.ContainsFunc(modifiers, func(modifier string) bool { return slices.Contains(names, modifier) })
	}
	text := strings.Join(slices.Concat([]string{head}, modifiers), ".")
	switch {
	case head[0] == 'x' || has(skippingModifiers):
		return &mark{text: text}
	case head[0] == 'f' || slices.Contains(modifiers, "only"):
		return &mark{text: text, only: true}
	case has(conditionalModifiers):
		return &mark{text: text, conditional: true}
	}
	return nil
}

func (s *source) argument(at [2]int) string { return strings.TrimSpace(s.code[at[0]:at[1]]) }

// declares reports whether a call's arguments are a title, or else some name and a function.
func (s *source) declares(arguments [][2]int) bool {
	if len(arguments) == 0 {
		return false
	}
	last := s.argument(arguments[len(arguments)-1])
	return strings.ContainsRune("\"'`", rune(s.code[arguments[0][0]])) || len(arguments) > 1 && (strings.Contains(last, "=>") || strings.Contains(last, "function"))
}

func (s *source) optionMarks(options [2]int) (marks []*mark) {
	for _, found := range javaScriptOption.FindAllStringSubmatchIndex(s.argument(options), -1) {
		text := s.argument(options)
		name, value := text[found[2]:found[3]], strings.TrimSpace(text[found[4]:found[5]])
		if value != "false" && value != "" {
			always := value == "true" || strings.ContainsRune("\"'`", rune(value[0]))
			marks = append(marks, &mark{at: options[0] + found[0], text: "{ " + name + " }", only: name == "only", conditional: !always || name == "todo"})
		}
	}
	return marks
}
