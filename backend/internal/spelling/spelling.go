// Package spelling recognises a misspelt key, so that a setting in a file or an
// argument of a call is never dropped without a word.
package spelling

import (
	"fmt"
	"slices"
	"strings"
)

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// Nearest gives the known key that key was probably meant to be. Case and
// separators do not count, and one slip of the hand is allowed, or two in a
// long key. It gives false for a key that is known, or like none.
func Nearest(key string, known ...string) (meant string, found bool) {
	if slices.Contains(known, key) {
		return "", false
	}
	typed, fewest := plain(key), 3
	for _, candidate := range known {
		wanted := plain(candidate)
		allowed := min(len(wanted)/4, 2)
		if len(typed) > len(wanted)+allowed {
			continue
		}
		if count := slips(typed, wanted); count <= allowed && count < fewest {
			meant, fewest = candidate, count
		}
	}
	return meant, meant != ""
}

// Warning words what Nearest finds, and is empty if it finds nothing.
func Warning(key string, known ...string) string {
	meant, found := Nearest(key, known...)
	if !found {
		return ""
	}
	return fmt.Sprintf("The key %q is ignored. Did you mean %q?", key, meant)
}

func plain(key string) []rune { return []rune(withoutSeparators.Replace(strings.ToLower(key))) }

// slips counts the letters to add, drop, replace or swap with a neighbour to turn a into b.
func slips(a, b []rune) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			switch {
			case i == 0 || j == 0:
				cost[i][j] = i + j
			case a[i-1] == b[j-1]:
				cost[i][j] = cost[i-1][j-1]
			default:
				cost[i][j] = 1 + min(cost[i-1][j], cost[i][j-1], cost[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					cost[i][j] = min(cost[i][j], 1+cost[i-2][j-2])
				}
			}
		}
	}
	return cost[len(a)][len(b)]
}
