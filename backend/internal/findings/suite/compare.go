package suite

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// File is one changed file. A side that does not exist has no text.
type File struct {
	OldPath, Path string
	Before, After string
}

// Skip is a mark that a change has put on tests. Its Test has the mark's line, and the name of what it stands on, which is empty for a whole file.
type Skip struct {
	Test
	// Mark is the code that does it, such as "it.skip".
	Mark string
	// Only is set if all other tests are skipped, and not these.
	Only        bool
	Conditional bool
	// Tests counts those that it applies to.
	Tests int
}

// Difference is what a change does to the tests. A test that is only moved or renamed is not in it.
type Difference struct {
	Deleted, Added []Test
	Skips          []Skip
}

const (
	// likeness is the share of their pairs of words that two bodies must have in common to be one test.
	likeness = 0.6
	// maxComparisons bounds the search for tests that were both renamed and edited.
	maxComparisons = 250_000
)

// Compare pairs the tests before a change with those after it, across all of its files.
func Compare(files []File) (difference Difference) {
	var before, after []*block
	newPath := map[string]string{}
	for _, file := range files {
		before, after = append(before, parse(file.OldPath, file.Before)...), append(after, parse(file.Path, file.After)...)
		newPath[file.OldPath] = file.Path
	}
	p := &pairing{gone: before, come: slices.Clone(after), earlier: map[*block]*block{}}
	p.byKey(func(b *block) string { return newPath[b.Path] + "\n" + b.fullName() }, func(b *block) string { return b.Path + "\n" + b.fullName() })
	p.byKey(func(b *block) string { return newPath[b.Path] + "\n" + b.Name }, func(b *block) string { return b.Path + "\n" + b.Name })
	body := func(b *block) string { return strings.Join(wordsOf(b.body), " ") }
	p.byKey(body, body)
	p.byLikeness()
	return Difference{Deleted: leaves(p.gone), Added: leaves(p.come), Skips: newSkips(after, p.earlier)}
}

func (b *block) fullName() string {
	if b.parent == nil {
		return ""
	}
	return b.parent.fullName() + "\n" + b.Name
}

func leaves(blocks []*block) (tests []Test) {
	for _, b := range blocks {
		if !b.isGroup {
			tests = append(tests, b.Test)
		}
	}
	return tests
}

// pairing has the tests from before and after that have no partner yet, and the earlier self of each that has one.
type pairing struct {
	gone, come []*block
	earlier    map[*block]*block
}

// byKey pairs tests with equal keys. An empty key pairs nothing.
func (p *pairing) byKey(oldKey, newKey func(*block) string) {
	waiting := map[string][]*block{}
	for _, b := range p.gone {
		waiting[oldKey(b)] = append(waiting[oldKey(b)], b)
	}
	for _, b := range p.come {
		if key := newKey(b); key != "" && len(waiting[key]) > 0 {
			p.earlier[b], waiting[key] = waiting[key][0], waiting[key][1:]
		}
	}
	p.dropPaired()
}

// byLikeness pairs the most alike first. A test that keeps its name needs to keep less of its body.
func (p *pairing) byLikeness() {
	if len(p.gone)*len(p.come) > maxComparisons {
		name := func(b *block) string { return b.Name }
		p.byKey(name, name)
		return
	}
	type candidate struct {
		old, next *block
		score     float64
	}
	pairs := map[*block]map[[2]string]bool{}
	for _, b := range slices.Concat(p.gone, p.come) {
		pairs[b] = wordPairs(b.body)
	}
	var candidates []candidate
	for _, old := range p.gone {
		for _, next := range p.come {
			score := shared(pairs[old], pairs[next])
			if old.Name == next.Name {
				score += likeness / 2
			}
			if score >= likeness {
				candidates = append(candidates, candidate{old, next, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	taken := map[*block]bool{}
	for _, c := range candidates {
		if !taken[c.old] && !taken[c.next] {
			p.earlier[c.next], taken[c.old], taken[c.next] = c.old, true, true
		}
	}
	p.dropPaired()
}

func (p *pairing) dropPaired() {
	paired := map[*block]bool{}
	for next, old := range p.earlier {
		paired[next], paired[old] = true, true
	}
	isPaired := func(b *block) bool { return paired[b] }
	p.gone, p.come = slices.DeleteFunc(p.gone, isPaired), slices.DeleteFunc(p.come, isPaired)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

func wordPairs(text string) map[[2]string]bool {
	pairs, previous := map[[2]string]bool{}, ""
	for _, word := range append(wordsOf(text), "") {
		pairs[[2]string{previous, word}], previous = true, word
	}
	return pairs
}

// shared is 1 for equal sets, and 0 for sets with nothing in common.
func shared(a, b map[[2]string]bool) float64 {
	both := 0
	for pair := range a {
		if b[pair] {
			both++
		}
	}
	return 2 * float64(both) / float64(len(a)+len(b))
}

func newSkips(tests []*block, earlier map[*block]*block) (skips []Skip) {
	places := map[*mark]int{}
	for _, test := range tests {
		for _, m := range test.allMarks() {
			if test.isGroup || !isNews(m, earlier[test]) {
				continue
			}
			if _, listed := places[m]; !listed {
				places[m] = len(skips)
				skips = append(skips, Skip{Test: Test{test.Path, m.line, m.owner.Name}, Mark: m.text, Only: m.only, Conditional: m.conditional && !m.only})
			}
			skips[places[m]].Tests++
		}
	}
	return skips
}

// isNews reports whether a mark holds a test back more than before. old is what the test was, and nil if it is new.
func isNews(m *mark, old *block) bool {
	if old == nil {
		// A new test that needs some system or tool is ordinary.
		return m.only || !m.conditional
	}
	return !slices.ContainsFunc(old.allMarks(), func(was *mark) bool {
		return was.only == m.only && (m.only || !was.conditional || m.conditional && was.text == m.text)
	})
}
