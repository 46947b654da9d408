package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/internal/exits"
)

// Departure says what in a line would leave the sandbox. Its verdict is about those commands alone:
// run if rules with Outside cover them all, and otherwise ask.
type Departure struct {
	Judgement
	// Exits are the commands that can be seen to leave. With none, the line stays inside.
	Exits []Exit
	// Whole is set if one of them cannot be taken out by itself, so that the whole line has to run
	// outside. The verdict is then run only if rules with Outside cover every command of the line.
	Whole bool
	// Line is the line to run confined. It calls an exit by name where the original gave the same program's path.
	Line string
}

// Exit is a command that leaves the sandbox, as far as its line shows.
type Exit struct {
	frame frame
	args  []word
	in    dirs
	// whole is set if the sandbox would not see the command start.
	whole bool
	// warned is set if the line as written already shows the risk: it matches an ask rule, or calls for caution.
	warned bool
}

// DecideOutside finds the commands of a line that need the outside or that a rule lets out, and judges
// them. Deny rules and the rest of the line are left to Decide.
func (s *Set) DecideOutside(line string, scope Scope) Departure {
	found := s.exitsOf(line, scope)
	if slices.ContainsFunc(found, func(exit Exit) bool { return exit.whole }) {
		line = withExitsByName(line, scope)
		found = s.exitsOf(line, scope)
	}
	departure := Departure{Exits: found, Line: line}
	if len(found) == 0 {
		return departure
	}
	departure.Whole = slices.ContainsFunc(found, func(exit Exit) bool { return exit.whole })
	departure.Judgement = s.judgement(line, scope, func(j *judge) {
		j.leaving = true
		if departure.Whole {
			j.line(line)
			return
		}
		for _, exit := range found {
			if slices.ContainsFunc(exit.frame.assigns, isWorkedOut) {
				j.ask(exit.frame, "would run outside the sandbox, with a variable that is known only when the line runs")
			}
			j.coverExit(exit)
		}
	})
	return departure
}

func (s *Set) exitsOf(line string, scope Scope) []Exit {
	j := newJudge(s, scope)
	j.collecting = true
	j.line(line)
	return j.exits
}

// noteExit keeps a command that would leave the sandbox. askRule is set if a rule asks about it.
func (j *judge) noteExit(f frame, args []word, in dirs, askRule bool) {
	// Further ones are judged when they are reached.
	const most = 256
	if !j.collecting || args[0].dynamic || len(j.exits) == most {
		return
	}
	argv, program := asCalled(args), args[0].text
	// A script of the project's may share its name with a tool.
	isTool := !isPath(program) || filepath.Base(filepath.Dir(program)) == ".bin" || filepath.IsAbs(program) && !holds(j.scope.Root, program)
	needsOutside := isTool && exits.Needed(argv)
	if !needsOutside && !j.isLetOut(args, in) {
		return
	}
	// The command leaves with the owner's environment, so of the line's exports only those that steer it go along.
	f.assigns = slices.Concat(slices.DeleteFunc(slices.Clone(j.exported), func(assign string) bool { return !exits.Steers(assign) }), f.assigns)
	f.guardsOnly, f.writes = false, false
	j.exits = append(j.exits, Exit{
		frame: f, args: args, in: in,
		whole: f.hidden || program != argv[0] || !exits.Caught(argv), warned: askRule || exits.Caution(argv) != "",
	})
}

// asCalled gives a command's words with the program's base name.
func asCalled(args []word) []string {
	return append([]string{toolName(args[0].text)}, texts(args[1:])...)
}

// isLetOut reports whether a rule with Outside begins like the command.
func (j *judge) isLetOut(args []word, in dirs) bool {
	keys := []string{args[0].text}
	if isPath(args[0].text) {
		keys = j.pathKeys(absolute(in[0], args[0].text))
	}
	plain := j.withoutPlaceOptions(args, in)
	for _, key := range keys {
		n := j.allowed[0].next[key]
		for length := 1; n != nil; length++ {
			if slices.ContainsFunc(n.rules, func(rule entry) bool { return rule.Outside && (!rule.Exact || length == len(plain)) }) {
				return true
			}
			if length == len(plain) {
				break
			}
			n = n.next[plain[length].text]
		}
	}
	return false
}

// hidesFromSandbox reports whether a launcher finds its program somewhere other than on the run's PATH.
func hidesFromSandbox(args []word) bool {
	launcher, _, known := findLauncher(args)
	return known && (launcher.Elevates || packageRunners[toolName(args[0].text)])
}

var packageRunners = setOf("npx bunx pnpx uvx pipx npm pnpm yarn bun")

// coverExit looks for a rule that lets one command out.
func (j *judge) coverExit(exit Exit) {
	f := exit.frame
	j.guard(f, exit.args, exit.in)
	for _, dir := range exit.in {
		if _, err := j.files.inside(dir, "."); err != nil {
			j.ask(f, "would leave the sandbox from a folder outside the project, which no rule covers")
		}
	}
	if !j.cover(f, exit.args, launch{}, exit.in) {
		j.noteProgram(exit.args[0], exit.in)
	}
}

// Reached is the verdict on a command that waits at the sandbox's edge.
type Reached struct {
	Judgement
	// Leaves is false for a command that needs no outside and that no rule lets out. Nothing else is set then.
	Leaves bool
	// Line is the command as a shell would take it, and Assigns are the caller's variables that go out with it.
	Line    string
	Assigns []string
	// Shown is set if one of the exits of the run's line told the owner all that matters about this command.
	Shown bool
	// ShownIn is set if that exit also named the folder, and the folder is outside the project.
	ShownIn bool
}

// DecideExit judges a command on its real arguments. call.Assigns is the caller's whole
// environment, and shown are the exits of the line that the caller belongs to.
func (s *Set) DecideExit(call Call, scope Scope, shown []Exit) Reached {
	args, in, probe := literals(call.Argv), dirs{call.Dir}, newJudge(s, scope)
	if !exits.Needed(call.Argv) && !probe.isLetOut(args, in) {
		return Reached{}
	}
	shown = slices.DeleteFunc(slices.Clone(shown), func(exit Exit) bool { return !couldBecome(exit.args, call.Argv) })
	reached := Reached{Leaves: true}
	for _, assign := range call.Assigns {
		name, _, _ := strings.Cut(assign, "=")
		isSpelled := slices.ContainsFunc(shown, func(exit Exit) bool { return exit.sets(assign) })
		if (isSpelled || exits.Steers(assign)) && !shellNames.MatchString(name) && !slices.Contains(scope.Env, assign) {
			reached.Assigns = append(reached.Assigns, assign)
		}
	}
	reached.Line = joinPattern(call.Argv)
	for _, assign := range slices.Backward(reached.Assigns) {
		name, value, _ := strings.Cut(assign, "=")
		reached.Line = name + "=" + joinPattern([]string{value}) + " " + reached.Line
	}
	f := frame{source: reached.Line, at: span{0, len(reached.Line)}, assigns: reached.Assigns}
	reached.Judgement = s.judgement(reached.Line, scope, func(j *judge) {
		j.leaving = true
		j.coverExit(Exit{frame: f, args: args, in: in})
	})

	// What a variable or a substitution has filled in may be more than the owner could expect.
	plain := probe.withoutPlaceOptions(args, in)
	isRisky := reached.AskRule != "" || exits.Caution(call.Argv) != "" || probe.nearGuard(f, plain, len(plain)) != nil
	_, outside := probe.files.inside(call.Dir, ".")
	for _, exit := range shown {
		isSurprise := isRisky && !exit.warned && slices.ContainsFunc(exit.args, isDynamic)
		if isSurprise || slices.ContainsFunc(reached.Assigns, func(assign string) bool { return !exit.sets(assign) }) {
			continue
		}
		reached.Shown = true
		reached.ShownIn = reached.ShownIn || outside != nil && slices.ContainsFunc(exit.in, func(dir string) bool {
			resolved, _ := probe.files.resolve(dir)
			return resolved == call.Dir
		})
	}
	return reached
}

// sets reports whether the line gives the command this variable, with this value or with one that it works out.
func (e Exit) sets(assign string) bool {
	name, _, _ := strings.Cut(assign, "=")
	return slices.ContainsFunc(e.frame.assigns, func(written string) bool {
		return written == assign || sets(written, name) && isWorkedOut(written)
	})
}

// isWorkedOut reports whether an assignment, as the line has it, holds something that the shell expands.
func isWorkedOut(assign string) bool { return strings.ContainsAny(assign, "$~") }

// couldBecome reports whether the words could expand to argv. A word that is not known stands for any number of arguments.
func couldBecome(words []word, argv []string) bool {
	// fits[n] says whether the words so far could become the first n arguments.
	fits := make([]bool, len(argv)+1)
	fits[0] = true
	for _, w := range words {
		next := make([]bool, len(fits))
		for n := range next {
			if w.dynamic {
				next[n] = fits[n] || n > 0 && next[n-1]
			} else {
				// Both find and xargs put a name in place of {}.
				next[n] = n > 0 && fits[n-1] && (argv[n-1] == w.text || w.text == "{}")
			}
		}
		fits = next
	}
	return fits[len(argv)]
}
