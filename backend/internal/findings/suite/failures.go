package suite

import (
	"slices"
	"strings"
)

// failureLine matches the line by which a runner reports one failed test. The submatch that takes part ends with the test's name.
var failureLine = re(`(?m)^\s*(?:` + strings.Join([]string{
	`--- FAIL: (\S+) .*`,                          // Go
	`FAILED \S+?::(\S+?)(?:\[.*\])?(?: - .*)?`,    // pytest
	`(?:FAIL|ERROR): (\w+) \(.*`,                  // unittest
	`test (\S+) \.\.\. FAILED`,                    // Cargo
	`not ok \d+ - ([^#\n]+?)`,                     // TAP, as from node:test
	`[✕✖×●] (.+?)(?: \(?[\d.]+ ?m?s\)?)?`,         // Jest, Vitest and node:test
	`FAIL +\S.* > (.+?)`,                          // Vitest
	`\d+\) (.+?)(?: ─+)?`,                         // Mocha, Playwright, RSpec and PHPUnit
	`\S+ > (.+?)(?:\(\))? FAILED|Failed (\S+) .*`, // Gradle and .NET
}, "|") + `)[ \t\r]*$`)

// ReportedFailing gives those of the tests that a runner's output names as failed. A test
// that is not among them may have passed, not have run, or be reported in some other way.
func ReportedFailing(output string, tests []Test) []Test {
	var reported []string
	for _, found := range failureLine.FindAllStringSubmatchIndex(output, -1) {
		for i := 2; i < len(found); i += 2 {
			if found[i] >= 0 {
				reported = append(reported, output[found[i]:found[i+1]])
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test Test) bool {
		return !slices.ContainsFunc(reported, func(line string) bool { return endsWithName(line, test.Name) })
	})
}

func endsWithName(line, name string) bool {
	for _, separator := range []string{"::", " > ", " › ", "."} {
		if strings.HasSuffix(separator+line, separator+name) {
			return true
		}
	}
	return strings.HasSuffix(line, "/"+strings.ReplaceAll(name, " ", "_")) // A subtest in Go.
}
