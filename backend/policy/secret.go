package policy

import (
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

const secretName = `(?:token|secret|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|credentials?|(?:api|access|private|secret)[_-]?key|_key|_auth)`

var (
	secretShapes = lazyregexp.New(strings.Join([]string{
		// A value under a telling name: API_TOKEN=x, "password": "x", --token x.
		`(?i:` + secretName + `["']?(?:=|:\s|:["'])\s*["']?[^\s"'])`,
		`(?i:(?:^|\s)--?[\w-]*` + secretName + `\s+[^\s-])`,
		`(?i:(?:authorization|cookie|x-[\w-]*(?:key|token)):\s*\S|\bbearer\s+\S{8})`,
		// A password in an address, or given as clients of servers take it.
		`://[^\s/:@]*:[^\s/@]+@`,
		`\bcurl\b.*\s(?:-u|--user)[\s=]*\S+:\S`,
		`\b(?:mysql\w*|mariadb)\b.*\s'?-p\S`,
		`\b(?:sshpass|login)\b.*\s-p\s*\S`,
		// The forms that services give their keys.
		`\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_(?:live|test)_|npm_|pypi-|hf_|AIza)[\w-]{16}`,
		`\b(?:AKIA|ASIA)[A-Z0-9]{16}`,
		`\beyJ[\w-]{8,}\.[\w-]{8,}\.`,
		`PRIVATE KEY-----`,
	}, "|"))
	longRun = lazyregexp.New(`[A-Za-z0-9+]{24,}`)
)

// LooksSecret reports whether text seems to hold a credential. It errs towards yes.
func LooksSecret(text string) bool {
	return secretShapes.MatchString(text) || slices.ContainsFunc(longRun.FindAllString(text, -1), looksRandom)
}

// looksRandom passes over long names, which have few digits, and hashes, which have one letter case.
func looksRandom(run string) bool {
	digits := 0
	for _, c := range run {
		if '0' <= c && c <= '9' {
			digits++
		}
	}
	return digits >= 3 && run != strings.ToLower(run) && run != strings.ToUpper(run)
}
