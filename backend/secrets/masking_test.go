package secrets

import (
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func maskerOf(values ...string) *Masker {
	masker := NewMasker()
	for _, value := range values {
		masker.Add(value)
	}
	return masker
}

func expectMasked(t *testing.T, masker *Masker, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := masker.String(text); got != want {
			t.Errorf("%q reads %q, want %q", text, got, want)
		}
	}
}

func TestEscapeSequencesDoNotHideASecret(t *testing.T) {
	masker := maskerOf("tok-4f9a1c")
	expectMasked(t, masker, map[string]string{
		"KEY=\x1b[01;31m\x1b[Ktok\x1b[m\x1b[K-4f9a1c ok":       "KEY=\x1b[01;31m\x1b[K[secret]\x1b[m ok",
		"tok-\x1b(B4f\x1b]8;;file:///a\x1b\\9a\x1b]8;;\a1c":    "[secret]",
		"\x1b]8;;https://a.example/?k=tok-4f9a1c\alink":        "\x1b]8;;https://a.example/?k=[secret]\alink",
		"\x1b[32mtok\x1b[0m-other \x1b\x1b[ and an end \x1b[3": "\x1b[32mtok\x1b[0m-other \x1b\x1b[ and an end \x1b[3",
	})
	if got := masker.JSON([]byte(`["tok\u001b[K-4f9a1c"]`)); string(got) != `["[secret]"]` {
		t.Errorf("in JSON: %s", got)
	}
}

func TestColouredSecretsInAnyPieces(t *testing.T) {
	codes := []string{"", "", "", "\x1b[31m", "\x1b[m\x1b[K", "\x1b(B", "\x1b]8;;x\x1b\\", "\x1b]0;x\a"}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[a-]{5,7}-`), 1, 3).Draw(t, "values")
		plain := strings.Join(rapid.SliceOf(rapid.SampledFrom(append([]string{"a", "-", " "}, values...))).Draw(t, "text"), "")
		var coloured, out strings.Builder
		for _, letter := range plain {
			coloured.WriteString(string(letter) + rapid.SampledFrom(codes).Draw(t, "code"))
		}
		masker := maskerOf(values...)
		w := masker.Writer(&out)
		for rest := coloured.String(); rest != ""; {
			n := rapid.IntRange(1, min(20, len(rest))).Draw(t, "n")
			_, _ = io.WriteString(w, rest[:n])
			rest = rest[n:]
		}
		_ = w.Close()
		if whole := masker.String(coloured.String()); out.String() != whole {
			t.Fatalf("in pieces %q, whole %q", out.String(), whole)
		}
		if got, want := ansi.Strip(out.String()), masker.String(plain); got != want {
			t.Fatalf("without its codes %q, want %q", got, want)
		}
	})
}

func TestEndlessEscapesAreNotHeldBack(t *testing.T) {
	var out strings.Builder
	_, _ = io.WriteString(maskerOf("tok-4f9a1c").Writer(&out), "t"+strings.Repeat("\x1b[K", maxHeldBytes))
	if out.Len() == 0 {
		t.Fatal("all of it was held")
	}
}

func TestAKeyIsMaskedLineByLine(t *testing.T) {
	const first, last = "Zm9yIGEgdGVzdCBvbmx5LCBub3QgYSBrZXk/Zm9yIGEgdGVzdCBvbmx5", "bGFzdCE="
	key := "-----BEGIN TEST KEY-----\r\n" + first + "\r\n" + last + "\r\n-----END TEST KEY-----"
	expectMasked(t, maskerOf(key), map[string]string{
		key: "[secret]",
		"1: -----BEGIN TEST KEY-----\n2: " + first + "\n3: " + last: "1: -----BEGIN TEST KEY-----\n2: [secret]\n3: [secret]",
	})
	account := "{\n  \"type\": \"service_account\",\n  \"password\": \"p4ss!word\",\n  \"pem\": \"-----BEGIN TEST KEY-----\\n" + first + "\\n\"\n}"
	expectMasked(t, maskerOf(account), map[string]string{
		first: "[secret]", "p4ss!word": "[secret]", `"type": "service_account",`: `"type": "service_account",`,
	})
}

func TestWordsAndChoicesStayReadable(t *testing.T) {
	for _, word := range []string{"postgres", "production", "Development", "PASSWORD", "127.0.0.1", "a1!"} {
		expectMasked(t, maskerOf(word), map[string]string{word: word})
	}
	for _, strong := range []string{"hunter2", "postGres", "xkqjzvwpmt", "abadefahijolumep", "two words", "12345678"} {
		expectMasked(t, maskerOf(strong), map[string]string{strong: Mask})
	}
	masker := maskerOf("eu-west-1", "tok-4f9a1c")
	masker.Exempt("eu-west-1")
	masker.Exempt("us-east-2")
	masker.Add("us-east-2")
	expectMasked(t, masker, map[string]string{"eu-west-1 us-east-2 tok-4f9a1c": "eu-west-1 us-east-2 [secret]"})
}

func TestASchemaIsNeverMasked(t *testing.T) {
	masker := maskerOf("shop-db-1")
	whole := `{"required": ["shop-db-1"], "properties": {"shop-db-1": {"enum": ["shop-db-1"], "default": "shop-db-1"}, "default": {"const": "shop-db-1"}}}`
	for schema, want := range map[string]string{
		whole: whole,
		`{"properties": {"key": {"default": "shop-db-1", "maximum": 9007199254740993}, "n": {"default": 1}}}`: `{"properties":{"key":{"maximum":9007199254740993},"n":{"default":1}}}`,
	} {
		if got := masker.Schema([]byte(schema)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
