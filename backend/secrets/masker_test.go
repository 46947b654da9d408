package secrets

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMasksEverySpelling(t *testing.T) {
	masker := NewMasker()
	masker.Add(`p&ss "word"`)
	masker.Add("true")
	got := masker.String(`p&ss "word" p%26ss+%22word%22 "p&ss \"word\"" true`)
	if want := `[secret] [secret] "[secret]" true`; got != want {
		t.Fatalf("got %s", got)
	}
}

func TestWriterHoldsBackOnlyAPossibleStart(t *testing.T) {
	masker := NewMasker()
	masker.Add("token-123")
	var out strings.Builder
	w := masker.Writer(&out)
	for _, step := range [][2]string{{"a tok", "a "}, {"en-123 to", "a [secret] "}, {"p", "a [secret] top"}} {
		_, _ = io.WriteString(w, step[0])
		if out.String() != step[1] {
			t.Fatalf("after %q: %q", step[0], out.String())
		}
	}
}

func TestChunkingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[a1]{5,7}1`), 0, 3).Draw(t, "values")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(append([]string{"a", "1", " "}, values...))).Draw(t, "text"), "")
		masker := NewMasker()
		for _, value := range values {
			masker.Add(value)
		}
		var out strings.Builder
		w := masker.Writer(&out)
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, min(9, len(rest))).Draw(t, "n")
			_, _ = io.WriteString(w, rest[:n])
			rest = rest[n:]
		}
		_ = w.Close()
		if out.String() != masker.String(text) {
			t.Fatalf("in pieces %q, whole %q", out.String(), masker.String(text))
		}
		for _, value := range values {
			if strings.Contains(out.String(), value) {
				t.Fatalf("%q shows %q", out.String(), value)
			}
		}
	})
}

func BenchmarkWriter(b *testing.B) {
	masker := NewMasker()
	for _, value := range []string{"ghp_0123456789abcdef", "sk-0123456789abcdef", "example-0123456789"} {
		masker.Add(value)
	}
	chunk := bytes.Repeat([]byte("ok  \texample/package/store\t0.012s\n"), 2000)
	w := masker.Writer(io.Discard)
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		_, _ = w.Write(chunk)
	}
}

func TestJSONStaysValid(t *testing.T) {
	masker := NewMasker()
	masker.Add("pa/ss-é")
	masker.Add("12345678")
	got := masker.JSON([]byte(`{"a": ["x pa\/ss-\u00e9", 12345678, "\n"], "big": 9007199254740993}`))
	if want := `{"a": ["x [secret]", "[secret]", "\n"], "big": 9007199254740993}`; string(got) != want {
		t.Fatalf("got %s", got)
	}
}
