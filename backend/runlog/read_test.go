package runlog

import (
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"runboard/backend/api"
)

func TestExcerpts(t *testing.T) {
	l := open(t, 1<<20, 1<<30)
	for i, c := range []struct {
		stdout, stderr, starts, ends string
		truncated                    bool
	}{
		{stdout: "a\r\nb\xff\x1b]0;title\nc\n", starts: "a\nb\uFFFD\nc\n"},
		{stdout: strings.Repeat("é", textLimit), starts: strings.Repeat("é", textLimit)},
		{stdout: "start\n" + strings.Repeat("\r\x1b[K 50%", 100_000) + "\r100%\r\x1b[K\ndone\n", starts: "start\n100%\ndone\n"},
		{stdout: numbered(1000), starts: "line 1 é\n", ends: "\nline 1000 é\n", truncated: true},
		{stdout: numbered(200_000), stderr: numbered(2000), starts: "line 1 é\n", ends: "\nline 200000 é\n", truncated: true},
		{stdout: "<" + strings.Repeat("語", 900_000) + ">", starts: "<語", ends: "語>", truncated: true},
	} {
		got := record(l, fmt.Sprint(i), c.stdout, c.stderr)
		if !strings.HasPrefix(got.Stdout, c.starts) || !strings.HasSuffix(got.Stdout, c.ends) || got.Truncated != c.truncated ||
			length(got.Stdout+got.Stderr) > textLimit || strings.Contains(got.Stdout, "from_line") != c.truncated ||
			c.truncated && strings.Contains(got.Stdout, "\uFFFD") || !strings.HasSuffix(got.Stderr, lastRunes(c.stderr, 99)) {
			t.Errorf("case %d: %.60q … %q, truncated %v", i, got.Stdout, lastRunes(got.Stdout, 40), got.Truncated)
		}
	}
}

func TestOffsetsAndLinesHoldAcrossTheGap(t *testing.T) {
	const lines, limit = 100_000, 256 << 10
	l, text := open(t, limit, 1<<30), numbered(lines)
	w := l.Begin("r", nil)
	write(w.Stdout(), text)
	check := func(state string) {
		all := readAll(l, "r")
		head, rest, _ := strings.Cut(all, "\n[… ")
		_, tail, _ := strings.Cut(rest, " …]\n")
		if !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) || min(len(head), len(tail)) < limit/3 || len(all) > limit*9/8+100 {
			t.Errorf("%s: head of %d bytes, tail of %d", state, len(head), len(tail))
		}
		if page := must(l.Page("r", -20)); page.Text != "line 100000 é\n" || page.Next != int64(len(text)) {
			t.Errorf("%s: the end is %+v", state, page)
		}
		want := []api.LogMatch{{Line: 99_000, Offset: int64(strings.Index(text, "line 99000 ")), Text: "line 99000 é"}}
		if got := must(l.Search(api.LogSearchInput{RunID: "r", Text: "LINE 99000 É"})); !reflect.DeepEqual(got.Matches, want) {
			t.Errorf("%s: found %+v", state, got)
		}
		var paged strings.Builder
		for from := int64(1); from > 0; {
			var page string
			if page, from, _ = l.Lines("r", from, ""); length(page) > textLimit || from > 0 && from < 5000 && !strings.HasSuffix(page, fmt.Sprintf("line %d é\n", from-1)) {
				t.Fatalf("%s: a page of %d characters goes on at %d", state, length(page), from)
			}
			paged.WriteString(page)
		}
		if got := paged.String(); !strings.HasPrefix(got, head) || !strings.HasSuffix(got, tail) || !strings.Contains(got, "were not kept") {
			t.Errorf("%s: the lines differ from the pages", state)
		}
	}
	check("live")
	must(w.Finish(nil))
	check("finished")
	awaitCompression(t, l)
	check("compressed")
}

func TestGrep(t *testing.T) {
	l := open(t, 8<<20, 1<<30)
	long := strings.Repeat("x", 1500_000)
	record(l, "r", "one\n\x1b[31mt\x1b[0mwo (2\na[0]\n<"+long+"needle"+long+">\nlast", "")
	for grep, want := range map[string]string{
		"^(one|two)": "1: one\n2: two (2\n", "(2": "2: two (2\n", "a[0]": "3: a[0]\n", "last": "5: last\n", "absent": "",
		"needle": "4: …" + long[:125] + "needle" + long[:369] + "…\n",
	} {
		if got, next, err := l.Lines("r", 1, grep); got != want || next != 0 || err != nil {
			t.Errorf("%q: %q, %d, %v", grep, got, next, err)
		}
	}
	if got, _, _ := l.Lines("r", 4, ""); !strings.HasPrefix(got, "<x") || !strings.HasSuffix(got, "x>\nlast\n") || length(got) > textLimit {
		t.Errorf("a long line reads %.40q, %d characters", got, length(got))
	}
}

func TestFirstError(t *testing.T) {
	l := open(t, 1<<20, 1<<30)
	const harmless = "ok  pkg/errors\ncompiling src/error.ts\n0 errors, failed: 0\n  ✓ gives an error\n"
	for _, line := range []string{"--- FAIL: TestX", "a.c:3: error: no", "TypeError: x", "npm ERR! code 1", "panic: boom", "sh: 1: x: not found", "Build failed."} {
		record(l, line, harmless+line+"\nerror again\n", "")
		if got := must(l.Search(api.LogSearchInput{RunID: line, FirstError: true})).Matches; len(got) != 1 || got[0].Text != line {
			t.Errorf("%q: %+v", line, got)
		}
	}
}

func TestLive(t *testing.T) {
	w := open(t, 1<<20, 1<<30).Begin("r", nil)
	text := "see https://example.com http://localhost.example.com http://localhost:1@example.com\n" +
		"Local: \x1b[36mhttp://localhost:\x1b[1m5173\x1b[22m/\x1b[39m\nhttp://127.0.0.1:9/\n[2/20] a\r[ 3/20] \x1b[1mb\x1b[0m [x/y]\n\n" +
		`{"kind":"chart","series":[]}` + "\n" + `{"kind": "chart","mark":"bar","series":[{"name":"x","points":[[0,1],[2]]}]}` + "\n"
	for i := range len(text) {
		write(w.Stdout(), text[i:i+1])
		w.Live()
	}
	want := api.Live{
		Line: "[ 3/20] b [x/y]", Progress: &api.Progress{Done: 3, Total: 20}, Address: "http://localhost:5173/",
		Chart: &api.Chart{Mark: "bar", Series: []api.Series{{Name: "x", Points: [][]float64{{0, 1}}}}},
	}
	if got := w.Live(); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
	must(w.Finish(nil))

	flood := w.logs.Begin("flood", nil)
	write(flood.Stdout(), "Serving (http://0.0.0.0:8000/).\n"+numbered(200_000))
	if got := flood.Live(); got.Address != "http://localhost:8000/" || got.Line != "line 200000 é" {
		t.Errorf("%+v", got)
	}
	must(flood.Finish(nil))
}

func TestAnyBytesReadAsValidTextWithinTheLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	atoms := []string{"a", "é", "語", "\n", "\r", "\x1b[", "1m", "\x1b]", "\xff", "\xe8", "\x00", "[1/2]", "http://", `"chart"`, "İ"}
	l := open(t, 16<<10, 1<<30)
	for run := range 60 {
		id := fmt.Sprint(run)
		w := l.Begin(id, nil)
		for range random.IntN(400) {
			stream := []io.Writer{w.Stdout(), w.Stderr()}[random.IntN(2)]
			write(stream, strings.Repeat(atoms[random.IntN(len(atoms))], 1+random.IntN(2)*random.IntN(200)))
		}
		excerpt := must(w.Finish(nil))
		texts := []string{excerpt.Stdout + excerpt.Stderr, w.Live().Line}
		for from, previous := int64(1), int64(0); from > 0; {
			if from <= previous {
				t.Fatalf("run %d is stuck at line %d", run, from)
			}
			var text string
			previous = from
			text, from, _ = l.Lines(id, from, "")
			texts = append(texts, text)
		}
		for _, match := range must(l.Search(api.LogSearchInput{RunID: id, Text: "A"})).Matches {
			texts = append(texts, match.Text)
		}
		for _, text := range texts {
			if !utf8.ValidString(text) || length(text) > textLimit || strings.ContainsAny(text, "\r\x1b") {
				t.Fatalf("run %d: %.200q", run, text)
			}
		}
		if !utf8.ValidString(readAll(l, id) + must(l.Page(id, -100)).Text) {
			t.Fatalf("run %d: a page is not valid text", run)
		}
	}
}
