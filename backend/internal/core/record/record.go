// Package record has what the records of requests and of runs share: their ids, and the bound on a caller's text.
package record

import (
	"crypto/rand"
	"strconv"
	"strings"
	"time"
)

const longestText = 2000

// NewRunID makes the id of a run, or of the request that may become one.
// Ids sort by time, which keeps inserts at the end of the database's indexes.
func NewRunID() string {
	return strconv.FormatInt(time.Now().UnixMilli(), 36) + strings.ToLower(rand.Text()[:6])
}

// Clip bounds text that any caller can add to a record that is never pruned.
// Mask the text first, so that the cut leaves no part of a secret.
func Clip(text string) string {
	if runes := []rune(text); len(runes) > longestText {
		return string(runes[:longestText]) + "…"
	}
	return text
}
