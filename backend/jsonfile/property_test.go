package jsonfile

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// writer makes documents in untidy layouts.
type writer struct {
	*rand.Rand
	newline string
}

func (w writer) gap() string {
	gaps := []string{"", "", " ", "\n", "\n  ", "\n\t", "\n\n  ", " \n ", " // note, ]\n  ", "/* note */", "\n /* note\n} */\n"}
	return strings.ReplaceAll(gaps[w.IntN(len(gaps))], "\n", w.newline)
}

func (w writer) value(depth int) string {
	kind := w.IntN(4)
	if depth == 0 || kind == 0 {
		return []string{"1", "null", `"a,]//"`, "-2.50", `"\""`}[w.IntN(5)]
	}
	var entries []string
	for i := range w.IntN(4) {
		entry := w.gap() + w.value(depth-1) + w.gap()
		if kind > 1 {
			entry = fmt.Sprintf(`%s"k%d"%s:%s`, w.gap(), i, []string{"", " "}[w.IntN(2)], entry)
		}
		entries = append(entries, entry)
	}
	inside := strings.Join(entries, ",")
	if len(entries) > 0 && w.IntN(3) == 0 {
		inside += ","
	}
	if kind > 1 {
		return "{" + inside + w.gap() + "}"
	}
	return "[" + inside + w.gap() + "]"
}

func containers(n Node, path []any, visit func(Node, []any)) {
	if n.Kind() == Array || n.Kind() == Object {
		visit(n, path)
	}
	for i, item := range n.Items() {
		containers(item, append(slices.Clone(path), i), visit)
	}
	for _, member := range n.Members() {
		containers(n.Get(member.Key), append(slices.Clone(path), member.Key), visit)
	}
}

func decodedAt(t *testing.T, doc *Doc, path []any) (value any) {
	t.Helper()
	node, _, _ := doc.walk(path)
	must(t, node.Decode(&value))
	return value
}

func TestAddingThenRemovingRestoresTheBytes(t *testing.T) {
	for seed := range uint64(600) {
		w := writer{rand.New(rand.NewPCG(seed, 1)), []string{"\n", "\r\n"}[seed%2]}
		text := w.newline + w.value(3) + w.gap()
		doc, err := Parse(text)
		must(t, err)
		added := []any{"x", map[string]any{"n": []any{map[string]any{"m": true}}}}[w.IntN(2)]
		containers(doc.Root(), nil, func(n Node, path []any) {
			at := append(slices.Clone(path), "new")
			if n.Kind() == Array {
				at[len(path)] = n.length()
				must(t, doc.Append(added, path...))
			} else {
				must(t, doc.Set(added, at...))
			}
			edited := doc.Text()
			if !reflect.DeepEqual(decodedAt(t, doc, at), added) || strings.Count(edited, "\n") != strings.Count(edited, w.newline) {
				t.Fatalf("seed %d: %q became %q", seed, text, edited)
			}
			must(t, doc.Remove(at...))
			if doc.Text() != text {
				t.Fatalf("seed %d at %v:\nbefore %q\nedited %q\nafter  %q", seed, at, text, edited, doc.Text())
			}
		})
	}
}

func TestRemovingKeepsOtherValuesAndComments(t *testing.T) {
	for seed := range uint64(600) {
		w := writer{rand.New(rand.NewPCG(seed, 2)), []string{"\n", "\r\n"}[seed%2]}
		text := w.value(2)
		original, err := Parse(text)
		must(t, err)
		containers(original.Root(), nil, func(n Node, path []any) {
			for i := range n.length() {
				var step any = i
				want := decodedAt(t, original, path)
				if n.Kind() == Object {
					step = n.Members()[i].Key
					delete(want.(map[string]any), step.(string))
				} else {
					want = slices.Delete(want.([]any), i, i+1)
				}
				doc := *original
				must(t, doc.Remove(append(slices.Clone(path), step)...))
				comments := strings.Count(text, "note") - strings.Count(text[n.entry(i).start:n.entry(i).end], "note")
				if !reflect.DeepEqual(decodedAt(t, &doc, path), want) || strings.Count(doc.Text(), "note") != comments {
					t.Fatalf("seed %d: %q without %v %v is %q", seed, text, path, step, doc.Text())
				}
			}
		})
	}
}

func FuzzEdit(f *testing.F) {
	for _, seed := range []string{"", "[1,]", "{\r\n\"a\": [ ] // c\r\n}", "[/* c */\n]", `{"a":1,"a":[{}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		original, err := Parse(text)
		if err != nil {
			if problem := ProblemOf("f", err); problem.Line < 1 || problem.Line > 1+strings.Count(text, "\n") {
				t.Fatalf("misplaced: %v", problem)
			}
			return
		}
		if len(text) > maxDepth {
			return
		}
		containers(original.Root(), nil, func(n Node, path []any) {
			doc := *original
			at := append(slices.Clone(path), strings.Repeat("k", len(text)))
			if n.Kind() == Array {
				at[len(path)] = n.length()
				must(t, doc.Append(Fields{{"a", 1}}, path...))
			} else {
				must(t, doc.Set(1, at...))
			}
			must(t, doc.Remove(at...))
			if doc.Text() != original.Text() {
				t.Fatalf("%q came back as %q", text, doc.Text())
			}
		})
	})
}
