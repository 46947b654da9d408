package desktop

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/pkg/browser"
)

// openLink opens a link in the system's browser. Wails's own opener silently
// refuses characters such as ~ ( ) and ; that are common in real links. No shell
// is involved here: the link is one argument to the system's opener.
func openLink(link string) error {
	address, err := webAddress(link)
	if err != nil {
		return err
	}
	return browser.OpenURL(address)
}

// webAddress checks that link is a web or mail address, and percent-encodes the
// characters that no URL may hold. On Windows, a raw quote or space could
// otherwise end the link and start an option for the browser.
func webAddress(link string) (string, error) {
	var encoded strings.Builder
	for _, c := range []byte(link) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			fmt.Fprintf(&encoded, "%%%02X", c)
		} else {
			encoded.WriteByte(c)
		}
	}
	parsed, err := url.Parse(encoded.String())
	if err == nil && (parsed.Scheme == "mailto" || (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "") {
		return encoded.String(), nil
	}
	return "", errors.New("it is not a valid web or mail address")
}
