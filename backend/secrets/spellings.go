package secrets

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

const (
	// Shorter values occur in ordinary text, and masking them would only garble it.
	minMaskedBytes = 6
	// Each masked line costs a pass over all output. An RSA key of 16,384 bits has about 200.
	maxMaskedLines = 256
)

var (
	plainWord     = lazyregexp.New(`^([A-Za-z][a-z]{0,13}|[A-Z]{1,14})$`)
	unspeakable   = lazyregexp.New(`(?i)[^aeiouy]{5}`)
	localAddress  = lazyregexp.New(`^(127\.0\.0\.1|0\.0\.0\.0)$`)
	encodedLine   = lazyregexp.New(`^[\w+/.~-]+=*$`)
	encodedRun    = lazyregexp.New(`[\w+/-]{20,}=*`)
	labelledValue = lazyregexp.New(`(?i)(?:password|secret|token|key)["']? *[:=] *["']?([^\s"']+)["',]*$`)
)

// Weak reports whether a value is too short or too ordinary to be masked: it has
// fewer than six characters, or reads as one plain word, such as "postgres".
// Masking it would garble unrelated text, and the gaps would give it away.
func Weak(value string) bool {
	value = strings.TrimSpace(value)
	return len(value) < minMaskedBytes || plainWord.MatchString(value) && !unspeakable.MatchString(value) || localAddress.MatchString(value)
}

// spellings lists the texts that give a value away.
func spellings(value string) (distinct [][]byte) {
	forms := []string{value, url.QueryEscape(value), url.PathEscape(value)}
	for _, escapeHTML := range []bool{false, true} {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(escapeHTML)
		_ = encoder.Encode(value) // a string always encodes
		forms = append(forms, quoted.String()[1:quoted.Len()-2])
	}
	forms = append(forms, secretLines(value)...)
	slices.Sort(forms)
	for _, form := range slices.Compact(forms) {
		distinct = append(distinct, []byte(form))
	}
	return distinct
}

// secretLines picks what is secret in each line of a value that has several,
// since tools print a key with prefixes, other line ends, or only in part. The
// lines that all keys of a kind share, such as a PEM header, stay readable.
func secretLines(value string) (parts []string) {
	// A key inside a JSON file or a variable has its line ends written as \n.
	lines := strings.Split(strings.ReplaceAll(value, `\n`, "\n"), "\n")
	if len(lines) == 1 {
		return nil
	}
	add := func(part string) {
		if !Weak(part) && !strings.HasPrefix(part, "-----") && len(parts) < maxMaskedLines {
			parts = append(parts, part)
		}
	}
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if encodedLine.MatchString(line) {
			add(line)
		} else if labelled := labelledValue.FindStringSubmatch(line); labelled != nil {
			add(labelled[1])
		} else {
			for _, run := range encodedRun.FindAllString(line, -1) {
				if strings.ContainsAny(run, "0123456789") && !strings.Contains(line, "://") {
					add(run)
				}
			}
		}
	}
	return parts
}
