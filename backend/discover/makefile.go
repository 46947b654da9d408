package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

var (
	makeRule      = lazyregexp.New(`^ *([^\s:=#][^:=#]*?)\s*&?::?(?:$|([^:=].*))`)
	makeDirective = lazyregexp.New(`^ *(ifn?eq|ifn?def|else|export|unexport|override|vpath)\s+[^:\s]|^ *\$\((error|warning|info|shell|if|eval|call|foreach) `)
	makeDefine    = lazyregexp.New(`^ *((export|override) +)?define\s`)
	makeInclude   = lazyregexp.New(`^ *[-s]?include\s+([^#:]*)(#|$)`)
	makeVariable  = lazyregexp.New(`^[^;#]*=`)
)

func (s *search) makefile() {
	phony := map[string]bool{}
	targets := s.makeTargets(s.first(".", "GNUmakefile", "makefile", "Makefile"), phony)
	s.tasks = append(s.tasks, slices.DeleteFunc(targets, func(t task) bool {
		isFile := strings.ContainsAny(t.name, "./") && !phony[t.name]
		return isFile || t.name[0] == '.' || t.name == "FORCE" || strings.ContainsAny(t.name, `%$(){}*?\`)
	})...)
}

func (s *search) makeTargets(file string, phony map[string]bool) (targets []task) {
	if len(s.seen) > maxFolders {
		return nil
	}
	text, _ := s.read(file)
	comment, defining := "", 0
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		rule := makeRule.FindStringSubmatch(line)
		switch {
		case makeDefine.MatchString(line):
			defining++
		case defining > 0:
			if strings.HasPrefix(strings.TrimSpace(line), "endef") {
				defining--
			}
		case strings.HasPrefix(line, "#"):
			comment = strings.Trim(line, "#-= \t")
			continue
		case makeInclude.MatchString(line):
			for included := range strings.FieldsSeq(makeInclude.FindStringSubmatch(line)[1]) {
				targets = append(targets, s.makeTargets(path.Clean(included), phony)...)
			}
		case rule == nil || makeDirective.MatchString(line) || makeVariable.MatchString(rule[2]) && !strings.Contains(rule[2], "$("):
		case rule[1] == ".PHONY":
			for name := range strings.FieldsSeq(rule[2]) {
				phony[name] = true
			}
			continue
		case !strings.Contains(rule[1], "$"):
			_, help, _ := strings.Cut(rule[2], "##")
			for name := range strings.FieldsSeq(rule[1]) {
				description := cmp.Or(help, strings.TrimPrefix(comment, name+":"))
				targets = append(targets, task{name: name, tool: "make", argv: []string{"make", name}, dir: ".", source: file, description: description, exact: true})
			}
		}
		comment = ""
	}
	return targets
}
