package proc

import (
	"hash/crc32"
	"strconv"
	"strings"
)

// brand is a tag as a number, for where a process cannot shed it as it can its
// environment. From the top: a set bit, the directory, the instance, the tree. 0 is none.
type brand uint64

const homeBits, instanceBits, treeBits = 26, 14, 22

// brandFor takes a tag, or an instance's start of one.
func brandFor(tag string) brand {
	home, rest, _ := strings.Cut(tag, ".")
	instance, tree, _ := strings.Cut(rest, ".")
	number, _ := strconv.ParseUint(tree, 10, 64)
	hash := func(text string, bits int) brand { return brand(crc32.ChecksumIEEE([]byte(text)) >> (32 - bits)) }
	return ((1<<homeBits|hash(home, homeBits))<<instanceBits|hash(instance, instanceBits))<<treeBits | brand(number%(1<<treeBits))
}

func (b brand) home() brand { return b >> (instanceBits + treeBits) }
