package proc

import (
	"errors"
	"strings"
)

// batchCommandLine runs a .cmd or .bat file with arguments that cmd.exe takes as data.
// It is built on every system so that it is tested on every system.
func batchCommandLine(script string, args []string) (string, error) {
	words := make([]string, 0, 1+len(args))
	for _, word := range append([]string{script}, args...) {
		if strings.ContainsAny(word, "\r\n\x00") {
			return "", errors.New("a batch file cannot take an argument with a line break")
		}
		words = append(words, batchWord(word))
	}
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}

func batchWord(word string) string {
	const harmless = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./\:@+`
	if word != "" && strings.Trim(word, harmless) == "" {
		return word
	}
	quoted, backslashes := []byte{'"'}, 0
	for _, c := range []byte(word) {
		switch c {
		case '"': // doubled, it leaves cmd.exe inside the quotes
			quoted = append(quoted, strings.Repeat(`\`, backslashes)+`""`...)
		case '%': // an empty expansion after it keeps %NAME% from being one
			quoted = append(quoted, "%%cd:~,%"...)
		default:
			quoted = append(quoted, c)
		}
		if backslashes++; c != '\\' {
			backslashes = 0
		}
	}
	return string(quoted) + strings.Repeat(`\`, backslashes) + `"`
}
