package proc

import (
	"hash/crc32"
	"strconv"
	"strings"
)

// brand is a tag packed into a number. On Linux it is stored in a resource limit of the child, which
// descendants inherit and, unlike their environment, do not clear. From the highest bit down it holds
// a 1, a hash of the data directory, a hash of the app's instance, and the tree's number. 0 is no brand.
type brand uint64

const homeBits, instanceBits, treeBits = 26, 14, 22

// brandFor packs a tag. Given only an instance's prefix of a tag, it leaves the tree's number at 0.
func brandFor(tag string) brand {
	home, rest, _ := strings.Cut(tag, ".")
	instance, tree, _ := strings.Cut(rest, ".")
	number, _ := strconv.ParseUint(tree, 10, 64)
	hash := func(text string, bits int) brand { return brand(crc32.ChecksumIEEE([]byte(text)) >> (32 - bits)) }
	return ((1<<homeBits|hash(home, homeBits))<<instanceBits|hash(instance, instanceBits))<<treeBits | brand(number%(1<<treeBits))
}

func (b brand) home() brand { return b >> (instanceBits + treeBits) }
