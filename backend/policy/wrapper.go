package policy

import (
	"slices"
	"strconv"
	"time"

	"runboard/backend/internal/lazyregexp"
)

// WrapperKind names a wrapper that Runboard performs itself.
type WrapperKind int

// The wrappers.
const (
	WrapTime WrapperKind = iota
	WrapTimeout
	WrapEnv
	WrapShell
)

// Wrapper is a command that only runs another.
type Wrapper struct {
	Kind WrapperKind
	// Inner is the index of the inner program, or of a shell's script.
	Inner int
	// Assigns are what env sets.
	Assigns []string
	// Limit is the time that timeout allows; zero is no limit.
	Limit time.Duration
}

// Unwrap recognises the wrappers that Runboard performs. With any option they are launchers instead.
func Unwrap(argv []string) (Wrapper, bool) { return unwrap(literals(argv)) }

func unwrap(args []word) (Wrapper, bool) {
	w := Wrapper{Inner: 1}
	switch args[0].text {
	case "time":
		w.Kind = WrapTime
	case "timeout":
		if len(args) < 2 || !duration.MatchString(args[1].text) {
			return w, false
		}
		w.Kind, w.Inner, w.Limit = WrapTimeout, 2, readDuration(args[1].text)
	case "env":
		for w.Kind = WrapEnv; w.Inner < len(args) && isAssignment(args[w.Inner].text); w.Inner++ {
			w.Assigns = append(w.Assigns, args[w.Inner].text)
		}
	case "sh", "bash":
		if len(args) < 2 || args[1].text != "-c" || slices.ContainsFunc(args, isDynamic) {
			return w, false
		}
		w.Kind, w.Inner = WrapShell, 2
	default:
		return w, false
	}
	return w, w.Inner < len(args) && !slices.ContainsFunc(args[:w.Inner], isDynamic) && !isOption(args[w.Inner].text)
}

// Unwrap is the package's Unwrap, and also recognises `sh -lc SCRIPT`, unless one of the set's rules spells it.
func (s *Set) Unwrap(argv []string) (Wrapper, bool) { return performed(s.allow, literals(argv)) }

// performed adds the login shell to what unwrap recognises. A run's environment is that of a login
// shell already, so -l has nothing to add. A rule that spells the script asks for the real shell, and gets it.
func performed(allowed *node, args []word) (Wrapper, bool) {
	if w, ok := unwrap(args); ok || args[0].text != "sh" && args[0].text != "bash" {
		return w, ok
	}
	for _, options := range [][]string{{"-lc"}, {"-cl"}, {"-l", "-c"}, {"--login", "-c"}} {
		script := 1 + len(options)
		if script < len(args) && slices.Equal(texts(args[1:script]), options) {
			isLiteral := !slices.ContainsFunc(args, isDynamic) && !isOption(args[script].text)
			return Wrapper{Kind: WrapShell, Inner: script}, isLiteral && allowed.follow(texts(args[:script+1])...) == nil
		}
	}
	return Wrapper{}, false
}

func isOption(text string) bool { return text != "" && text[0] == '-' }

var (
	duration = lazyregexp.New(`^(\d{1,9}(?:\.\d*)?|\.\d+)([smhd]?)$`)
	units    = map[string]time.Duration{"": time.Second, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
)

func readDuration(text string) time.Duration {
	const longest = 10 * 365 * 24 * time.Hour
	match := duration.FindStringSubmatch(text)
	count, _ := strconv.ParseFloat(match[1], 64)
	return time.Duration(min(count*float64(units[match[2]]), float64(longest)))
}
