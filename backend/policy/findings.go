package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
)

// maxListed bounds the programs and the offered rules of one verdict.
const maxListed = 64

// judge holds what has been found in one line so far.
type judge struct {
	allowed []*node
	guards  *node
	scope   Scope
	files   files
	// running is set in the worker, where assignments are known only as changes to the environment.
	running bool
	// parsed counts the bytes of the line and of the scripts inside it.
	parsed int
	// variables are those that the line has set so far, and exported the assignments of its exports.
	variables map[string]visibility
	exported  []string
	// leaving is set while judging what would leave the sandbox, where only rules with Outside count.
	leaving bool
	// collecting is set while looking for the commands that would leave it, which go into exits.
	collecting bool
	exits      []Exit

	outcome   api.Outcome
	reason    string
	marks     []span
	used      []api.Rule
	denial    api.Rule
	askRule   string
	nearMiss  string
	uncovered []program
	offer     []api.Rule
	widths    []api.RuleWidth
	direct    *Direct
}

type program struct{ name, dir string }

func newJudge(s *Set, scope Scope) *judge {
	return &judge{allowed: []*node{s.allow}, guards: s.guards, scope: scope, files: files{root: scope.Root}, outcome: api.OutcomeRun}
}

// frame is what a part of the line inherits from the parts around it.
type frame struct {
	source string
	// at is the part of source being judged. Inside a nested script, outer is the part of the line that holds it.
	at, outer span
	depth     int
	assigns   []string
	// alone: the line is this one command. piped: it is a stage of a pipeline. writes: its output goes to a file.
	alone, piped, writes bool
	// output is the part of the line that sends the output to a file.
	output span
	// guardsOnly is set in a script that another program would run, where only deny and ask rules count.
	guardsOnly bool
	// hidden is set behind a launcher that does not look for its program on the run's PATH.
	hidden bool
}

type span struct{ from, to int }

func (f frame) on(node syntax.Node) frame {
	from := min(int(node.Pos().Offset()), len(f.source))
	f.at = span{from, min(max(from, int(node.End().Offset())), len(f.source))}
	return f
}

func (f frame) deeper() frame {
	f.depth++
	f.alone = false
	return f
}

func (f frame) inLine() span { return cmp.Or(f.outer, f.at) }

func (f frame) part() string { return cite(f.source[f.at.from:f.at.to]) }

var severity = map[api.Outcome]int{api.OutcomeAsk: 1, api.OutcomeDeny: 2, api.OutcomeInvalid: 3}

// raise makes the outcome worse, and keeps the first reason for the worst.
func (j *judge) raise(outcome api.Outcome, reason string) bool {
	if severity[outcome] <= severity[j.outcome] {
		return false
	}
	j.outcome, j.reason = outcome, reason
	return true
}

// ask marks the frame's part; why continues a sentence that begins with that part.
func (j *judge) ask(f frame, why string) {
	if f.guardsOnly {
		return
	}
	j.marks = append(j.marks, f.inLine())
	if j.outcome == api.OutcomeRun {
		j.raise(api.OutcomeAsk, f.part()+" "+why+".")
	}
}

// use notes a rule that covers a part of the line.
func (j *judge) use(rule api.Rule) {
	if !slices.Contains(j.used, rule) {
		j.used = append(j.used, rule)
	}
}

// markOutput marks the redirection through which an uncovered command would write.
func (j *judge) markOutput(f frame) {
	if f.writes {
		j.marks = append(j.marks, f.output)
	}
}

// stopped reports whether judging is over, which it is once the frame lies too deep.
func (j *judge) stopped(f frame) bool {
	if f.depth > MaxNesting {
		j.refuseNesting()
	}
	return j.outcome == api.OutcomeInvalid
}

func (j *judge) refuseNesting() {
	j.raise(api.OutcomeInvalid, "The command is nested deeper than the limit of 50 levels. Put it in a script file.")
}

func (j *judge) noteProgram(w word, in dirs) {
	if w.dynamic || w.text == "" || isShellOnly(w.text) || len(j.uncovered) >= maxListed {
		return
	}
	if !slices.ContainsFunc(j.uncovered, func(p program) bool { return p.name == w.text }) {
		j.uncovered = append(j.uncovered, program{w.text, in[len(in)-1]})
	}
}

// cite shortens text to the start of its first line, and sets it in backticks.
func cite(text string) string {
	const longest = 80
	end := runeStart(text, min(len(text), longest))
	if newline := strings.IndexAny(text[:end], "\r\n"); newline >= 0 {
		end = newline
	}
	if end < len(text) {
		return "`" + text[:end] + "…`"
	}
	return "`" + text + "`"
}

func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// segments cuts a line at the marks, which may overlap.
func segments(line string, marks []span) []api.Segment {
	slices.SortFunc(marks, func(a, b span) int { return a.from - b.from })
	parts, done := []api.Segment{}, 0
	for i := 0; i < len(marks); {
		from, to := marks[i].from, marks[i].to
		for i++; i < len(marks) && marks[i].from <= to; i++ {
			to = max(to, marks[i].to)
		}
		from, to = runeStart(line, from), runeStart(line, to)
		if from > done {
			parts = append(parts, api.Segment{Text: line[done:from]})
		}
		if to > from {
			parts = append(parts, api.Segment{Text: line[from:to], Marked: true})
		}
		done = to
	}
	if done < len(line) {
		parts = append(parts, api.Segment{Text: line[done:]})
	}
	return parts
}
