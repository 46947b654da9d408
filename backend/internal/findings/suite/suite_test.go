package suite

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// summary has "-" for a deleted test, "+" for a new one, and each mark with its line, its owner and its number of tests.
func summary(files ...File) string {
	var parts []string
	difference := Compare(files)
	for _, test := range difference.Deleted {
		parts = append(parts, "-"+test.Name)
	}
	for _, test := range difference.Added {
		parts = append(parts, "+"+test.Name)
	}
	for _, skip := range difference.Skips {
		kind := map[bool]string{true: "if "}[skip.Conditional] + map[bool]string{true: "only "}[skip.Only]
		parts = append(parts, fmt.Sprintf("%s%s@%d %s×%d", kind, skip.Mark, skip.Line, skip.Name, skip.Tests))
	}
	return strings.Join(parts, "; ")
}

var samples = map[string]string{
	"a_test.go": "package a\n\nfunc TestMain(m *testing.M) { m.Run() }\n\nfunc TestAdd(t *testing.T) {\n\tcheck(t, Add(1, 2), 3, `\nfunc TestQuoted(t *testing.T) {\n`)\n}\n\n" +
		"func TestCut(t *testing.T) {\n\tt.Run(\"at the end\", func(t *testing.T) {\n\t\twant(Cut(\"ab\"))\n\t})\n\tt.Run(\"empty\", func(t *testing.T) {\n\t\tnone(Cut(nil))\n\t})\n}\n",
	"a.test.ts": "describe('sums', () => {\n  it('adds', () => {\n    expect(add(1, 2)).toBe(3);\n    expect(/['`]/.test('x')).toBe(false);\n  });\n" +
		"  test.each([[1, f(2)]])(\n    `cuts %i`,\n    (n) => cut(n),\n  );\n});\n",
	"test_a.py":    "class TestSums:\n    def test_add(self):\n        assert add(1, 2) == 3\n\n    @pytest.mark.parametrize(\n        'n', [1],\n    )\n    async def test_cut(self, n):\n        cut('''\ndef test_quoted():\n''')\n",
	"src/lib.rs":   "fn f<'a>(c: &'a str) -> char { '\"' }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n}\n",
	"SumTest.java": "class SumTest {\n    @Test\n    @DisplayName(\"void x\")\n    void adds() {\n        assertEquals(3, add(1, 2));\n    }\n}\n",
	"SumTests.cs":  "public class SumTests\n{\n    [Fact]\n    public async Task Adds()\n    {\n        Assert.Equal(3, Add(1, 2));\n    }\n}\n",
	"a_spec.rb":    "RSpec.describe Sum do\n  it \"adds\" do\n    expect(add(1, 2)).to eq 3\n  end\nend\n",
	"SumTest.php":  "<?php\nclass SumTest extends TestCase\n{\n    public function testAdds(): void\n    {\n        $this->assertSame(3, add(1, 2));\n    }\n}\n",
}

func TestAnEditToATestFile(t *testing.T) {
	for _, c := range []struct{ path, old, next, want string }{
		{"a_test.go", "TestAdd", "TestSum", ""},
		{"a_test.go", "TestAdd", "xTestAdd", "-TestAdd"},
		{"a_test.go", "TestQuoted", "TestOther", ""},
		{"a_test.go", "\tt.Run(\"empty\"", "\t// t.Run(\"empty\"", "-empty"},
		{"a_test.go", "\tcheck(", "\tt.Skip(\"later\")\n\tcheck(", "t.Skip@6 TestAdd×1"},
		{"a_test.go", "\tcheck(", "\tif slow {\n\t\tt.SkipNow()\n\t}\n\tcheck(", "if t.SkipNow@7 TestAdd×1"},
		{"a_test.go", "package a", "//go:build ignore\n\npackage a", "//go:build ignore@1 ×3"},
		{"a_test.go", "func TestMain", "func TestNew(t *testing.T) {\n\tif windows {\n\t\tt.Skip()\n\t}\n}\n\nfunc need(t *testing.T) {\n\tt.Skip()\n}\n\nfunc TestMain", "+TestNew"},
		{"a.test.ts", "'adds'", "'sums two numbers'", ""},
		{"a.test.ts", "'sums'", "'arithmetic'", ""},
		{"a.test.ts", "it('adds', () => {\n    expect(add(1, 2)).toBe(3);\n    expect(/['`]/.test('x')).toBe(false);", "it('halves', () => {\n    expect(half(4)).toBe(2);", "-adds; +halves"},
		{"a.test.ts", "it(", "it.skip(", "it.skip@2 adds×1"},
		{"a.test.ts", "it(", "xit(", "xit@2 adds×1"},
		{"a.test.ts", "it(", "it.only(", "only it.only@2 adds×1"},
		{"a.test.ts", "it(", "it.skipIf(ci)(", "if it.skipIf@2 adds×1"},
		{"a.test.ts", "'adds',", "'adds', { skip: 'later' },", "{ skip }@2 adds×1"},
		{"a.test.ts", "'adds',", "'adds', { skip: false },", ""},
		{"a.test.ts", "describe(", "test.describe.skip(", "test.describe.skip@1 sums×2"},
		{"a.test.ts", "test.each", "test.skip.each", "test.skip.each@6 cuts %i×1"},
		{"a.test.ts", "    expect(add", "    test.skip(({ name }) => name === 'x', 'why');\n    expect(add", "if test.skip@3 adds×1"},
		{"a.test.ts", "    expect(add", "    this.skip();\n    expect(add", "this.skip@3 adds×1"},
		{"a.test.ts", "    expect(add", "    await test.step('it.only(', () => list.skip(1)); // it.skip('x')\n    expect(add", ""},
		{"test_a.py", "    @pytest", "    @pytest.mark.skip(reason='x')\n    @pytest", "pytest.mark.skip@5 test_cut×1"},
		{"test_a.py", "class", "pytestmark = pytest.mark.skipif(ci)\nclass", "if pytest.mark.skipif@1 ×2"},
		{"test_a.py", "class", "@unittest.skip('x')\nclass", "unittest.skip@1 TestSums×2"},
		{"test_a.py", "def test_add", "def _test_add", "-test_add"},
		{"src/lib.rs", "    #[test]\n", "", "-adds"},
		{"src/lib.rs", "    #[test]\n", "    #[ignore = \"slow\"]\n    #[tokio::test]\n", "ignore@5 adds×1"},
		{"SumTest.java", "    @Test\n", "    @Disabled\n    @Test\n", "@Disabled@2 adds×1"},
		{"SumTest.java", "@Test", "// @Test", "-adds"},
		{"SumTests.cs", "[Fact]", "[Fact(Skip = \"later\")]", "Skip@3 Adds×1"},
		{"a_spec.rb", "  it", "  xit", "xit@2 adds×1"},
		{"a_spec.rb", "  it", "  fit", "only fit@2 adds×1"},
		{"a_spec.rb", "    expect", "    skip unless linux\n    expect", "if skip@3 adds×1"},
		{"SumTest.php", "        $this", "        $this->markTestSkipped();\n        $this", "markTestSkipped@6 testAdds×1"},
	} {
		before := samples[c.path]
		after := strings.Replace(before, c.old, c.next, 1)
		if got := summary(File{c.path, c.path, before, after}); got != c.want || after == before {
			t.Errorf("%s with %q: got %q, want %q", c.path, c.next, got, c.want)
		}
		crlf := strings.ReplaceAll(after, "\n", "\r\n")
		if got := summary(File{c.path, c.path, before, crlf}); got != c.want {
			t.Errorf("%s with %q and CRLF: got %q", c.path, c.next, got)
		}
		// A move to another file, with whatever marks it has, is no news. Nor is a skip that is taken off.
		moved := summary(File{OldPath: c.path, Path: c.path, Before: after}, File{Path: "moved/" + c.path, After: after})
		if back := summary(File{c.path, c.path, after, before}); moved != "" || strings.Contains(back, "×") {
			t.Errorf("%s with %q: moved %q, taken back %q", c.path, c.next, moved, back)
		}
	}
}

func TestAFileThatNoRunnerFindsHasNoTests(t *testing.T) {
	text := samples["a_test.go"]
	for _, path := range []string{"a_test.go.off", "testdata/a_test.go"} {
		if got := summary(File{"a_test.go", path, text, text}); got != "-TestAdd; -at the end; -empty" {
			t.Errorf("%s: %s", path, got)
		}
	}
}

func TestHalfWrittenCodeIsReadWithoutACrash(t *testing.T) {
	for path, text := range samples {
		rapid.Check(t, func(t *rapid.T) {
			from := rapid.IntRange(0, len(text)).Draw(t, "from")
			broken := text[:from] + rapid.StringMatching("[\"'`({\n/*#]{0,2}").Draw(t, "typed") + text[rapid.IntRange(from, len(text)).Draw(t, "to"):]
			Transplant(File{path, path, text, broken})
			if difference := Compare([]File{{path, path, broken, broken}}); len(difference.Deleted)+len(difference.Added)+len(difference.Skips) > 0 {
				t.Fatalf("no change gave %+v", difference)
			}
		})
	}
}

func TestRustTestsComeWithoutTheCodeBesideThem(t *testing.T) {
	before := samples["src/lib.rs"]
	mended := strings.Replace(before, "fn f<", "fn mended<", 1)
	if _, changed := Transplant(File{"src/lib.rs", "src/lib.rs", before, mended}); changed {
		t.Error("an edit to the code alone was taken for one to the tests")
	}
	text, changed := Transplant(File{"src/lib.rs", "src/lib.rs", before, strings.Replace(mended, "adds", "sums", 1)})
	if want := strings.Replace(before, "adds", "sums", 1); !changed || fmt.Sprint(strings.Fields(text)) != fmt.Sprint(strings.Fields(want)) {
		t.Error(text)
	}
}

func TestOnlyATestThatTheOutputCallsFailedIsNamed(t *testing.T) {
	for output, want := range map[string]string{
		"--- PASS: TestAdd (0.00s)\n--- FAIL: TestAddMore (0.00s)\n    --- FAIL: TestCut/at_the_end (0.00s)\n": "at the end",
		"./a_test.go:4: undefined: Add in TestAdd\nFAIL\ta [build failed]\n":                                   "",
		"FAILED test_a.py::TestSums::test_add[1-2] - assert 1 == 3\n":                                          "test_add",
		"test tests::test_add ... FAILED\ntest tests::adds ... ok\n":                                           "test_add",
		"  ✓ at the end (1 ms)\n  ● sums › adds\n":                                                             "adds",
		" FAIL  a.test.ts > sums > adds\n":                                                                     "adds",
		"✖ adds (1.2ms)\n✖ never adds (1ms)\nnot ok 2 - at the end # TODO\n":                                   "adds",
	} {
		var names []string
		for _, test := range ReportedFailing(output, []Test{{Name: "TestAdd"}, {Name: "at the end"}, {Name: "test_add"}, {Name: "adds"}}) {
			names = append(names, test.Name)
		}
		if got := strings.Join(names, ","); got != want {
			t.Errorf("%q: got %q", output, got)
		}
	}
}
