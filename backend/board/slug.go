package board

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// slug makes a file name, for any system, out of any title. Latin letters lose
// their accents, and words in other scripts stay as they are.
func slug(title string) string {
	var base rune // the last character that was not a combining mark
	return slugOf(title, func(r rune) bool {
		if !unicode.IsMark(r) {
			base = r
		}
		return unicode.IsLetter(r) || unicode.IsDigit(r) || base > unicode.MaxASCII && unicode.IsLetter(base)
	})
}

// asciiSlug names the history folders of unusual ids. It must never change, or their histories would be lost.
func asciiSlug(text string) string {
	return slugOf(text, func(r rune) bool { return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' })
}

// slugOf joins with hyphens the runs of characters that keep, called on each in turn, accepts.
func slugOf(text string, keep func(rune) bool) string {
	const longest = 48
	plain := strings.Map(func(r rune) rune {
		switch {
		case keep(r):
			return r
		case unicode.Is(unicode.Mn, r) || r == '\'' || r == '’':
			return -1
		}
		return ' '
	}, strings.ReplaceAll(strings.ToLower(norm.NFKD.String(text)), "ß", "ss"))
	name := norm.NFC.String(strings.Join(strings.Fields(plain), "-"))
	if characters := []rune(name); len(characters) > longest {
		name = string(characters[:longest])
		if lastHyphen := strings.LastIndexByte(name, '-'); lastHyphen >= 0 {
			name = name[:lastHyphen]
		}
	}
	return cmp.Or(name, "card")
}
