package proc

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Marker names the environment variable that every child carries. It holds one
// tag, directory.instance.number, for each app that the child runs under.
const Marker = "RUNBOARD_TREE"

// WithoutMarker copies env for a program that should outlive the app, such as the owner's editor.
func WithoutMarker(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return strings.HasPrefix(entry, Marker+"=")
	})
}

func (s *Supervisor) marked(env []string, tag string) []string {
	tags := append([]string{tag}, s.outer...)
	return append(WithoutMarker(env), Marker+"="+strings.Join(tags, ","))
}

// homeTag is the same for every spelling of dir.
func homeTag(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:8]) + ".", nil
}

// outerTags are handed down, so that stopping a run that started an app also ends that app's children.
func outerTags(home string) []string {
	return slices.DeleteFunc(splitTags(os.Getenv(Marker)), func(tag string) bool {
		return strings.HasPrefix(tag, home)
	})
}

func splitTags(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
}

// IsLeftover reports whether this very process was started by an earlier app with the same directory.
func (s *Supervisor) IsLeftover() bool {
	return len(splitTags(os.Getenv(Marker))) > len(s.outer) || brandOf(os.Getpid()).home() == brandFor(s.instance).home()
}
