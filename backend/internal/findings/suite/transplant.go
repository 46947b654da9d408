package suite

import (
	"slices"
	"strings"
)

var (
	testFolder = re(`(^|/)(tests?|Tests?|[\w.]+(Tests?)|spec|e2e|testdata|fixtures|__(tests|snapshots|mocks|fixtures)__)/`)
	testHelper = re(`(^|/)conftest\.py$|\.snap$|Tests?\.cs$`)
	// rustTestModule matches up to the line that opens a module of unit tests.
	rustTestModule = re(`(?m)^#\[cfg\(test\)\]\s*(?:#\[.*\s*)*(?:pub(?:\(\w+\))? )?mod \w+`)
)

// IsTestFile reports whether a file is there only for the tests, as they themselves, their helpers and their data are.
func IsTestFile(path string) bool {
	mayHoldCode := strings.HasSuffix(path, ".rs") || strings.HasSuffix(path, ".cs")
	return testFolder.MatchString(path) || testHelper.MatchString(path) || MayHoldTests(path) && !mayHoldCode || strings.HasSuffix(path, "/tests.rs")
}

// Transplant gives the earlier text of a Rust file with the test modules of its later text, since Rust
// keeps unit tests in the file that they test. It reports false if that would change nothing.
func Transplant(file File) (string, bool) {
	if languageOf(file.Path) != rust || file.Before == "" {
		return "", false
	}
	code, oldTests := splitRust(file.Before)
	_, tests := splitRust(file.After)
	return code + "\n" + strings.Join(tests, "\n") + "\n", !slices.Equal(oldTests, tests)
}

func splitRust(text string) (code string, tests []string) {
	s, from := newSource("", text, rust), 0
	for _, found := range s.matches(rustTestModule) {
		if found[0] >= from {
			start, end := max(from, s.startOf(found[0])), s.endOf(found[1])
			code, tests, from = code+text[from:start], append(tests, text[start:end]), end
		}
	}
	return code + text[from:], tests
}
