package suite

import (
	"strings"

	"runboard/backend/internal/lazyregexp"
)

// language says how tests are written in one language. In tests and groups, the first
// submatch that takes part is the name. In the marks, the whole match is shown to the owner.
type language struct {
	// files matches the paths in which a runner would look for tests.
	files *lazyregexp.Regexp
	// notCode matches comments, as its first submatch, and strings.
	notCode       *lazyregexp.Regexp
	tests, groups *lazyregexp.Regexp
	// skips are conditional only where they stand in a branch.
	skips, conditionalSkips, only *lazyregexp.Regexp
	// more finds what these patterns cannot.
	more func(*source) ([]*block, []*mark)
}

const (
	slashComments = `//.*|/\*(?s:.*?)\*/`
	doubleQuoted  = `"(?:\\.|[^"\\\n])*"`
	singleQuoted  = `'(?:\\.|[^'\\\n])*'`
	tripleQuoted  = `"""(?s:.*?)"""`
	quoted        = doubleQuoted + `|` + singleQuoted
	// title is a string as it looks in a source's code.
	title = `("[^"\n]*"|'[^'\n]*')`
)

var (
	re        = lazyregexp.New
	condition = re(`\b(if|unless|else|elif|elsif|case|default|when|except|catch|rescue)\b|&&|\|\|`)
	// notOwn are folders whose tests are data, or somebody else's.
	notOwn = re(`(^|/)(testdata|fixtures|__fixtures__|node_modules|vendor|third_party)/`)
)

var rust = &language{
	files:            re(`\.rs$`),
	notCode:          re(`(` + slashComments + `)|\br##"(?s:.*?)"##|\br#"(?s:.*?)"#|\br"[^"]*"|"(?s:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])'`),
	tests:            re(`#\[(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test|quickcheck)\b[^{;]*?\bfn\s+(\w+)`),
	groups:           re(`\bmod\s+(\w+)\s*\{`),
	skips:            re(`#\[ignore\b|#\[cfg\((?:any\(\)|false|FALSE)\)\]`),
	conditionalSkips: re(`#\[cfg_attr\(.*\bignore\b|#\[should_panic\b`),
}

var languages = []*language{rust, {
	files:   re(`_test\.go$`),
	notCode: re(`(` + slashComments + `)|` + quoted + "|`[^`]*`"),
	tests:   re(`(?m)^func (?:\([^)]*\) )?((?:Test|Fuzz|Example)(?:[^a-z(\s]\w*)?)\(|\b[ts]\.Run\(` + title),
	skips:   re(`\b(?:t|tb|f|T\(\))\.Skip(?:f|Now)?\b`),
	more:    buildConstraint,
}, {
	files: re(`([._-](test|spec|cy)|(^|/)test(-[^/]*)?|(^|/)(__tests__|tests?|spec|e2e)/.*)\.[cm]?[jt]sx?$`),
	// The last choice is a regular expression, which may hold any quote.
	notCode: re(`(` + slashComments + `)|` + quoted + "|`(?s:\\\\.|[^`\\\\])*`" + `|\B/(?:\\.|[^/*>\s\\])(?:\\.|[^/\\\n])*/`),
	skips:   re(`\b(?:this|t|ctx|context)\.(?:skip|todo)\b`),
	more:    javaScriptTests,
}, {
	files:            re(`(^|/)(test[^/]*|[^/]*_test)\.py$`),
	notCode:          re(`(#.*)|` + tripleQuoted + `|'''(?s:.*?)'''|` + quoted),
	tests:            re(`\bdef\s+(test\w*)`),
	groups:           re(`\bclass\s+(\w+)`),
	skips:            re(`\b(?:pytest\.mark|mark|pytest|unittest)\.(?:skip|xfail|expectedFailure|SkipTest)\b|@(?:skip|expectedFailure)\b|\bself\.skipTest\b|\b__test__ *= *False`),
	conditionalSkips: re(`\b(?:pytest\.)?(?:mark\.skipif|importorskip)\b|@(?:unittest\.)?skip(?:If|Unless)\b`),
}, {
	files:            re(`((^|/)(test|\w+Test)/.*|(Tests?|IT|Spec))\.(java|kt|groovy|scala)$`),
	notCode:          re(`(` + slashComments + `)|` + tripleQuoted + `|` + quoted),
	tests:            re(`@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b[^;]*?\b(?:void|fun|def|Stream<\w+>)\s+(\w+|` + "`[^`]+`" + `)|\bpublic void (test\w+)`),
	groups:           re(`\bclass\s+(\w+)`),
	skips:            re(`@(?:Disabled|Ignore)\b|\benabled *= *false\b`),
	conditionalSkips: re(`@(?:Disabled|Enabled)(?:If|On|For|In)\w*|\bassume(?:True|False|That)\b`),
}, {
	files:            re(`\.cs$`),
	notCode:          re(`(` + slashComments + `)|` + tripleQuoted + `|@"(?:""|[^"])*"|` + quoted),
	tests:            re(`\[(?:Fact|Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod)\b[^;]*?\b(?:void|Task|ValueTask)\s+(\w+)`),
	groups:           re(`\bclass\s+(\w+)`),
	skips:            re(`\b(?:Ignore|Explicit) *[(\]]|\bSkip *= *"|\bAssert\.(?:Skip|Inconclusive)\b`),
	conditionalSkips: re(`\bSkip\.If\w*|\bAssert\.Skip(?:When|Unless)\b`),
}, {
	files:   re(`(_spec|_test|(^|/)test_[^/]*)\.rb$`),
	notCode: re(`(#.*|(?m:^=begin(?s:.*?)^=end))|` + quoted),
	tests:   re(`(?m)^[ \t]*(?:def (test_\w+)|[xf]?(?:it|specify|scenario|test)[ (]+` + title + `)`),
	groups:  re(`(?m)^[ \t]*(?:class (\w+)|(?:RSpec\.)?[xf]?(?:describe|context|feature)[ (]+(?:` + title + `|([\w:]+)))`),
	skips:   re(`(?m)^[ \t]*(?:x(?:it|specify|scenario|describe|context)|skip|pending)\b|\bskip: *(?:true|["'])|:skip\b`),
	only:    re(`(?m)^[ \t]*f(?:it|describe|context)\b|\bfocus: *true|:focus\b`),
}, {
	files:   re(`(Test|(^|/)[Tt]ests/.*)\.php$`),
	notCode: re(`(` + slashComments + `|#[^[\n].*)|` + quoted),
	tests:   re(`(?m)\bfunction\s+(test\w*)|#\[Test\][^{;]*?\bfunction\s+(\w+)|^[ \t]*(?:it|test)\(` + title),
	groups:  re(`\bclass\s+(\w+)`),
	skips:   re(`\bmarkTest(?:Skipped|Incomplete)\b|\}\)->skip\b`),
	only:    re(`\}\)->only\b`),
}}

func languageOf(path string) *language {
	for _, language := range languages {
		if language.files.MatchString(path) && !notOwn.MatchString(path) {
			return language
		}
	}
	return nil
}

// MayHoldTests reports whether a runner could find tests in a file with this path.
func MayHoldTests(path string) bool { return languageOf(path) != nil }

func (l *language) find(s *source) (blocks []*block, marks []*mark) {
	if l.more != nil {
		blocks, marks = l.more(s)
	}
	for _, pattern := range []*lazyregexp.Regexp{l.groups, l.tests} {
		for _, found := range s.matches(pattern) {
			name := found[2:]
			for name[0] < 0 {
				name = name[2:]
			}
			// Go's TestMain runs the tests, and is none itself.
			if b := s.declare(name[0], name[1], pattern == l.groups); b.Name != "TestMain" || b.isGroup {
				blocks = append(blocks, b)
			}
		}
	}
	for _, pattern := range []*lazyregexp.Regexp{l.skips, l.conditionalSkips, l.only} {
		for _, found := range s.matches(pattern) {
			at := found[1] - 1
			marks = append(marks, &mark{
				at: at, text: markText(s.text[found[0]:found[1]]), only: pattern == l.only, conditional: pattern == l.conditionalSkips || s.isGuarded(at),
			})
		}
	}
	return blocks, marks
}

// markText drops the punctuation that a pattern needed to be sure of its match.
func markText(match string) string {
	return strings.Trim(strings.TrimPrefix(match, "})"), "#[](=\"' \t")
}

func (s *source) matches(pattern *lazyregexp.Regexp) [][]int {
	if pattern == nil {
		return nil
	}
	return pattern.FindAllStringSubmatchIndex(s.code, -1)
}

var goBuild = re(`(?m)\A(?:\s*//.*\n|\s*\n)*?(//go:build .*)`)

// buildConstraint finds the comment that leaves a Go file out of some builds, or of all.
func buildConstraint(s *source) ([]*block, []*mark) {
	found := goBuild.FindStringSubmatchIndex(s.text)
	if found == nil {
		return nil, nil
	}
	text := strings.TrimSpace(s.text[found[2]:found[3]])
	return nil, []*mark{{at: found[2], ofFile: true, text: text, conditional: text != "//go:build ignore"}}
}
