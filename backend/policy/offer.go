package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
)

// maxOfferBytes keeps the allowlist readable; a longer command is remembered as a line.
const maxOfferBytes = 1024

// propose adds the rules among which the owner can choose for a command, the sensible one first.
// It adds none if that one cannot be written. Decide checks that the first ones are enough.
func (j *judge) propose(f frame, program string, args []word, b breadth) {
	j.addOffer(widthsOf(f, program, args, b))
}

// proposeWithShape is propose for a command that may have a shape. The shape's rule stands for many
// commands, and so suits a team. It is the sensible one where a prefix would not be.
func (j *judge) proposeWithShape(f frame, program string, args []word, b breadth, shape []word) {
	widths := widthsOf(f, program, args, b)
	if shape == nil || b.usual > 0 && !asksForHelp(args) {
		j.addOffer(widths)
		return
	}
	width, ok := widthOf(f, program, shape, 0)
	width.Private = false
	switch {
	case !ok:
	case printsLines(args):
		widths = []api.RuleWidth{width}
	case program == "rm":
		// Leave to delete one file is no leave to delete another, unless the owner picks that.
		widths = slices.Insert(widths, min(1, len(widths)), width)
	default:
		widths = slices.Insert(widths, 0, width)
	}
	j.addOffer(widths)
}

func widthsOf(f frame, program string, args []word, b breadth) (widths []api.RuleWidth) {
	if b.noRule {
		return nil
	}
	// The zero stands for the exact rule, which comes last unless it is the sensible one.
	lengths := []int{b.usual}
	if b.wider > 0 {
		lengths = append(lengths, b.wider)
	}
	if b.usual > 0 {
		lengths = append(lengths, 0)
	}
	for i, length := range lengths {
		width, ok := widthOf(f, program, args, length)
		if ok {
			widths = append(widths, width)
		} else if i == 0 {
			return nil
		}
	}
	return widths
}

// widthOf writes the rule for the first length words of a command, or with 0 the exact rule.
func widthOf(f frame, program string, args []word, length int) (width api.RuleWidth, ok bool) {
	rule := api.Rule{Decision: api.DecisionAllow, Exact: length == 0, Writes: f.writes}
	if rule.Exact {
		length = len(args)
	}
	if slices.ContainsFunc(args[:length], isDynamic) {
		return width, false
	}
	assigns := slices.DeleteFunc(slices.Clone(f.assigns), isInert)
	tokens := slices.Concat(assigns, []string{program}, texts(args[1:length]))
	rule.Pattern = joinPattern(tokens)
	if len(rule.Pattern) > maxOfferBytes {
		return width, false
	}
	return api.RuleWidth{Rule: rule, Private: rule.Exact || slices.ContainsFunc(tokens, namesThisMachine)}, true
}

// namesThisMachine reports whether a token holds a path that means nothing in a teammate's checkout.
func namesThisMachine(token string) bool {
	if _, value, assigns := strings.Cut(token, "="); assigns {
		token = value
	}
	return filepath.IsAbs(token) || strings.HasPrefix(token, "../")
}

// addOffer adds a command's widths, unless an earlier command of the line has the same first one.
func (j *judge) addOffer(widths []api.RuleWidth) {
	if len(widths) == 0 {
		return
	}
	for i := range widths {
		widths[i].Rule.Outside = j.leaving
	}
	first := widths[0].Rule
	at := slices.IndexFunc(j.offer, func(other api.Rule) bool { return other.Pattern == first.Pattern && other.Exact == first.Exact })
	switch {
	case at >= 0 && first.Writes:
		j.offer[at].Writes = true
		for i := range j.widths {
			if j.widths[i].Offer == at {
				j.widths[i].Rule.Writes = true
			}
		}
	case at < 0 && len(j.offer) < maxListed:
		for _, width := range widths {
			width.Offer = len(j.offer)
			j.widths = append(j.widths, width)
		}
		j.offer = append(j.offer, first)
	}
}
