package actions

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// placer finds the quoting of each placeholder. It visits only the parts of a
// line where a value stays data, so one in any other part stays misplaced.
type placer struct {
	*lineTemplate
	functions map[string]bool
	// feedsCode is set within a command whose output a later one evaluates.
	feedsCode bool
	err       error
}

func (t *lineTemplate) place(file *syntax.File) error {
	p := &placer{lineTemplate: t, functions: map[string]bool{}}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				p.functions[node.Name.Value] = true
			}
		case *syntax.Comment:
			for _, s := range p.slotsIn(node) {
				s.quoting = untouched
			}
		}
		return true
	})
	p.statements(file.Stmts...)
	return p.err
}

func (p *placer) slotsIn(node syntax.Node) (slots []*slot) {
	for i, s := range p.slots {
		if s.start >= int(node.Pos().Offset()) && s.end <= int(node.End().Offset()) {
			slots = append(slots, &p.slots[i])
		}
	}
	return slots
}

func (p *placer) statements(statements ...*syntax.Stmt) {
	for _, statement := range statements {
		if statement != nil {
			p.command(statement.Cmd)
		}
	}
}

func (p *placer) command(command syntax.Command) {
	switch c := command.(type) {
	case *syntax.CallExpr:
		p.call(c)
	case *syntax.BinaryCmd:
		outer := p.feedsCode
		p.feedsCode = outer || (c.Op == syntax.Pipe || c.Op == syntax.PipeAll) && evaluatesInput(c.Y)
		p.statements(c.X)
		p.feedsCode = outer
		p.statements(c.Y)
	case *syntax.Subshell:
		p.statements(c.Stmts...)
	case *syntax.Block:
		p.statements(c.Stmts...)
	case *syntax.TimeClause:
		p.statements(c.Stmt)
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			p.statements(slices.Concat(c.Cond, c.Then)...)
		}
	case *syntax.WhileClause:
		p.statements(slices.Concat(c.Cond, c.Do)...)
	case *syntax.ForClause:
		p.statements(c.Do...)
	case *syntax.CaseClause:
		p.word(c.Word)
		for _, item := range c.Items {
			p.statements(item.Stmts...)
		}
	}
}

func (p *placer) call(call *syntax.CallExpr) {
	// A variable that outlives its command could be expanded anywhere later.
	if len(call.Args) == 0 {
		return
	}
	words := make([]word, len(call.Args))
	for i, argument := range call.Args {
		words[i] = p.word(argument)
	}
	p.arguments = append(p.arguments, words...)
	program := programName(words[0])
	if p.functions[words[0].outline()] || p.feedsCode && (program == "echo" || program == "printf") {
		p.err = cmp.Or(p.err, refuse(words, "would reach a part of the line that could evaluate it. Pass it straight to a program."))
	}
	for _, assign := range call.Assigns {
		if assign.Name != nil && assign.Value != nil && assign.Index == nil {
			value := p.word(assign.Value)
			p.err = cmp.Or(p.err, checkVariable(assign.Name.Value, value))
			if p.functions[words[0].outline()] || evaluates(program) {
				p.err = cmp.Or(p.err, refuse([]word{value}, "would reach %s, which could evaluate it.", program))
			}
		}
	}
	p.err = cmp.Or(p.err, checkWords(words))
}

func (p *placer) word(source *syntax.Word) (w word) {
	for _, part := range source.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			w = append(w, p.literal(part, 0, bare)...)
		case *syntax.SglQuoted:
			if part.Dollar {
				w = append(w, piece{dynamic: true})
			} else {
				w = append(w, p.literal(part, 1, inSingleQuotes)...)
			}
		case *syntax.DblQuoted:
			w = append(w, p.doubleQuoted(part)...)
		default:
			w = append(w, piece{dynamic: true})
		}
	}
	for _, s := range p.slotsIn(source) {
		alone := s.start == int(source.Pos().Offset()) && s.end == int(source.End().Offset())
		if alone && s.quoting == bare && (s.start > 0 && p.source[s.start-1] == ' ') && (s.end == len(p.source) || p.source[s.end] == ' ') {
			s.quoting = wholeWord
		}
	}
	return w
}

func (p *placer) doubleQuoted(quoted *syntax.DblQuoted) (w word) {
	// $"…" is looked up in a message catalog.
	if quoted.Dollar {
		return word{{dynamic: true}}
	}
	for _, part := range quoted.Parts {
		if _, ok := part.(*syntax.Lit); ok {
			w = append(w, p.literal(part, 0, inDoubleQuotes)...)
			continue
		}
		w = append(w, piece{dynamic: true})
		// Quoted, a substitution's output stays within this argument, and may be the value.
		if inner, ok := part.(*syntax.CmdSubst); ok && !inner.Backquotes {
			p.statements(inner.Stmts...)
			for _, s := range p.slotsIn(inner) {
				w = append(w, piece{name: s.name}, piece{dynamic: true})
			}
		}
	}
	return w
}

// literal splits a stretch of source, less its quotes of that width, at its placeholders.
func (p *placer) literal(node syntax.Node, quoteWidth int, context quoting) (w word) {
	from, to := int(node.Pos().Offset())+quoteWidth, int(node.End().Offset())-quoteWidth
	for _, s := range p.slotsIn(node) {
		if context == bare && p.escaped(*s) {
			s.quoting = untouched
			continue
		}
		s.quoting = context
		w = append(w.withSource(p.source[from:s.start], context), piece{name: s.name})
		from = s.end
	}
	return w.withSource(p.source[from:max(from, min(to, len(p.source)))], context)
}

var unescape = strings.NewReplacer("\\\n", "", `\\`, `\`, `\`, "")

func (w word) withSource(text string, context quoting) word {
	if context == inDoubleQuotes {
		text = strings.ReplaceAll(text, "\\\n", "")
	}
	if context != bare {
		return w.withText(text)
	}
	// Braces and stars may stand for nothing, and so may leave a value at the start.
	if end := strings.LastIndexAny(text, "{}*"); end >= 0 {
		w = append(w.withText(unescape.Replace(text[:strings.IndexAny(text, "{}*")])), piece{dynamic: true})
		if text = text[end+1:]; strings.Contains(text, ",") {
			return w
		}
	}
	return w.withText(unescape.Replace(text))
}

// evaluatesInput reports whether a command in statement would run or split what is piped to it.
func evaluatesInput(statement *syntax.Stmt) (found bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			for i, argument := range call.Args {
				name := programName(word{}.withText(argument.Lit()))
				_, interprets := interpreters[name]
				hasScript := slices.ContainsFunc(call.Args[i+1:], func(w *syntax.Word) bool { return !strings.HasPrefix(w.Lit(), "-") })
				reads := name == "xargs" || evaluates(name) && (i == 0 || name != ".")
				found = found || reads || interprets && !hasScript
			}
		}
		return !found
	})
	return found
}
