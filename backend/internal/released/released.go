// Package released lets a type that a release exported stand in front of the internal one that
// does its work, without exporting a way round it.
//
// A front embeds Front under a lower-case alias. Programs outside see only the methods
// that the front declares, and the backend's own packages reach what is Behind it.
package released

// Front holds what a released type stands for.
type Front[T any] struct{ inner T }

func (f *Front[T]) slot() *T { return &f.inner }

// Behind gives what a front stands for.
func Behind[T any](front interface{ slot() *T }) T { return *front.slot() }

// Place puts inner behind a new front, and gives that front back.
func Place[T any, F interface{ slot() *T }](front F, inner T) F {
	*front.slot() = inner
	return front
}
