package snapshots

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxRefSize is the largest file under refs/ that is read as a ref.
const maxRefSize = 4 << 10

// sharedParts are the entries of a git folder that all its checkouts use. The rest is the main checkout's.
var sharedParts = strings.Fields("branches common config description hooks info lfs logs objects packed-refs refs reftable remotes rr-cache shallow svn worktrees")

// scratchFiles are rewritten by many git commands, and hold nothing that anyone would ask to have back.
var scratchFiles = strings.Fields("AUTO_MERGE COMMIT_EDITMSG FETCH_HEAD ORIG_HEAD gc.log gc.pid info/refs")

// everyCheckout is what checkoutOf gives for the shared parts. The main checkout is "".
const everyCheckout = "*"

// checkoutOf says whose a path in a git folder is, and gives its name within that checkout's part.
func checkoutOf(name string) (checkout, rest string) {
	parts := strings.SplitN(name, "/", 3)
	switch {
	case parts[0] == "worktrees" && len(parts) > 1:
		checkout = parts[0] + "/" + parts[1]
		return checkout, strings.TrimPrefix(name[len(checkout):], "/")
	case name == "logs/HEAD", name == "info/sparse-checkout",
		parts[0] == "refs" && len(parts) > 1 && slices.Contains([]string{"bisect", "rewritten", "worktree"}, parts[1]):
		return "", name
	case slices.Contains(sharedParts, parts[0]):
		return everyCheckout, name
	}
	return "", name
}

func (r *reader) isRepository(e entry) bool {
	entries := r.list(e)
	return entries.get("objects").Kind == folder && entries.get("HEAD").Kind != absent
}

// gitComparison compares two versions of one git folder, from the view of one of its checkouts.
type gitComparison struct {
	*comparison
	repo          string
	before, after entry
	// own is this tree's checkout, and others are the rest.
	own    string
	others map[string]otherCheckout
	// onBranch maps each ref to the checkouts that were on it, before or after.
	onBranch map[string][]string
}

type otherCheckout struct {
	// active is set if it committed, switched, reset or stashed during the run.
	active bool
	// wiped is set if its data was deleted although its working tree is still there.
	wiped bool
}

// gitFolder compares a git folder by what it means, rather than file by file.
func (c *comparison) gitFolder(repo, own string, before, after entry) {
	if before.Kind != folder || after.Kind != folder {
		for _, e := range []*entry{&before, &after} {
			if e.Kind == folder {
				e.Kind = repository
			}
		}
		c.add(step{Path: repo, Repo: repo, Before: before, After: after})
		return
	}
	g := &gitComparison{comparison: c, repo: repo, before: before, after: after, own: own}
	g.surveyCheckouts()
	first := len(c.steps)
	pairs(c.list(before), c.list(after), g.entry)
	g.refs()
	// A restored ref or index is useless without its objects, which a later git gc may delete.
	for _, name := range []string{"objects", "lfs/objects"} {
		was, now := c.find(before, name), c.find(after, name)
		lost := c.lacks(now, was, name)
		if was.Kind == folder && (lost || len(c.steps) > first) {
			was.Kind = objects
			if now.Kind == folder {
				now.Kind = objects
			}
			c.add(step{Path: path.Join(repo, name), Repo: repo, Before: was, After: now, Quiet: !lost})
		}
	}
}

func (g *gitComparison) surveyCheckouts() {
	checkouts := map[string]bool{"": true}
	for _, e := range slices.Concat(g.list(g.find(g.before, "worktrees")), g.list(g.find(g.after, "worktrees"))) {
		checkouts["worktrees/"+e.Name] = true
	}
	g.others, g.onBranch = map[string]otherCheckout{}, map[string][]string{}
	for checkout := range checkouts {
		both := func(name string) (was, now entry) {
			return g.find(g.before, path.Join(checkout, name)), g.find(g.after, path.Join(checkout, name))
		}
		headBefore, headAfter := both("HEAD")
		for _, head := range []entry{headBefore, headAfter} {
			branch := branchIn(string(g.content(head, maxRefSize)))
			g.onBranch[branch] = append(g.onBranch[branch], checkout)
		}
		if checkout == g.own {
			continue
		}
		var other otherCheckout
		for _, name := range []string{"HEAD", "logs/HEAD", "ORIG_HEAD"} {
			was, now := both(name)
			other.active = other.active || was != now && now.Kind != absent
		}
		if headBefore.Kind != absent && headAfter.Kind == absent {
			pointer, _ := both("gitdir")
			_, err := os.Lstat(resolve(filepath.Join(g.base, g.repo, checkout), string(g.content(pointer, maxRefSize))))
			other.wiped = checkout == "" || err == nil
			// A worktree that was removed properly takes its branch along, which is not this run's doing.
			other.active = other.active || !other.wiped
		}
		g.others[checkout] = other
	}
}

// branchIn gives the ref that the content of a HEAD file names, or "".
func branchIn(head string) string {
	branch, isBranch := strings.CutPrefix(head, "ref:")
	if !isBranch {
		return ""
	}
	return strings.TrimSpace(branch)
}

// entry compares one path in the git folder, and all below it, except for refs and objects.
func (g *gitComparison) entry(name string, before, after entry) {
	checkout, rest := checkoutOf(name)
	other, isOthers := g.others[checkout]
	isFolder := before.Kind == folder || after.Kind == folder
	inObjects := name == "objects" || name == "lfs/objects"
	switch {
	case isOthers && (!other.wiped || after.Kind != absent && !isFolder):
		return
	case strings.HasPrefix(rest, "modules/") && (g.isRepository(before) || g.isRepository(after)):
		g.gitFolder(path.Join(g.repo, name), "", before, after)
		return
	case name == "packed-refs":
		return
	case strings.HasPrefix(name, "refs/"):
		before, after = unlessRef(before), unlessRef(after)
	}
	s := step{Path: path.Join(g.repo, name), Repo: g.repo, Before: before, After: after}
	cameOrWent := before.Kind == absent || after.Kind == absent
	s.Quiet = isFolder && cameOrWent || slices.Contains(scratchFiles, rest) ||
		strings.HasPrefix(rest, "logs/") && rest != "logs/refs/stash" && after.Size >= before.Size
	// Git makes and removes the folders of refs and logs as it needs them.
	automatic := isFolder && cameOrWent && (strings.HasPrefix(name, "refs/") || strings.HasPrefix(name, "logs/") || name == "worktrees" ||
		inObjects && before.Kind == absent)
	mine := true
	if logged, isLog := strings.CutPrefix(name, "logs/"); isLog && checkout == everyCheckout && !isFolder {
		s.Follows = path.Join(g.repo, logged)
		mine, s.Hold = g.judgeRef(logged, before, after)
	} else if checkout == everyCheckout && len(g.others) > 0 && after.Kind != absent && !isFolder {
		s.Hold = Shared
	}
	if mine && !automatic && !g.alike(s, before, after) {
		g.add(s)
	}
	if inObjects {
		// Of the files beside the objects, only this one is not derived from them.
		was, now := g.find(before, "info/alternates"), g.find(after, "info/alternates")
		if was != now {
			g.entry(name+"/info/alternates", was, now)
		}
		return
	}
	pairs(g.list(before), g.list(after), func(child string, was, now entry) { g.entry(path.Join(name, child), was, now) })
}

// unlessRef hides a file that is compared as a ref.
func unlessRef(e entry) entry {
	if e.Kind == file && e.Size <= maxRefSize {
		return entry{}
	}
	return e
}

// judgeRef decides whether the change of a ref, or of its log, belongs to this tree. All checkouts
// share the refs, so who was on a branch, and who was at work, is the only evidence.
func (g *gitComparison) judgeRef(name string, before, after entry) (mine bool, hold Reason) {
	if checkout, _ := checkoutOf(name); checkout != everyCheckout {
		return checkout == g.own || g.others[checkout].wiped, ""
	}
	usedElsewhere, anyActive := false, false
	for checkout, other := range g.others {
		uses := slices.Contains(g.onBranch[name], checkout)
		if uses && other.active {
			return false, ""
		}
		usedElsewhere, anyActive = usedElsewhere || uses, anyActive || other.active
	}
	usedHere := slices.Contains(g.onBranch[name], g.own)
	switch {
	case after.Kind == absent, len(g.others) == 0, usedHere && !usedElsewhere:
		// Bringing back a deleted ref takes nothing from anyone.
		return true, ""
	case usedElsewhere, anyActive, before.Kind != absent && strings.HasPrefix(name, "refs/heads/"):
		return true, Shared
	}
	return true, ""
}

// refs compares each ref by its value, because git moves refs between their own files and packed-refs at any time.
func (g *gitComparison) refs() {
	names := map[string]bool{}
	var collect func(name string, before, after entry)
	collect = func(name string, before, after entry) {
		if unlessRef(before) != before || unlessRef(after) != after {
			names[name] = true
		}
		pairs(g.list(before), g.list(after), func(child string, was, now entry) { collect(path.Join(name, child), was, now) })
	}
	collect("refs", g.find(g.before, "refs"), g.find(g.after, "refs"))
	fileBefore, fileAfter := g.find(g.before, "packed-refs"), g.find(g.after, "packed-refs")
	if len(names) == 0 && fileBefore == fileAfter {
		return
	}
	packedBefore, packedAfter := parsePackedRefs(g.content(fileBefore, maxIndexSize)), parsePackedRefs(g.content(fileAfter, maxIndexSize))
	for _, packed := range []map[string]string{packedBefore, packedAfter} {
		for name := range packed {
			if packedBefore[name] != packedAfter[name] {
				names[name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		before, after := g.refIn(g.before, packedBefore, name), g.refIn(g.after, packedAfter, name)
		mine, hold := g.judgeRef(name, before, after)
		if mine && before != after {
			g.add(step{Path: path.Join(g.repo, name), Repo: g.repo, Before: before, After: after, Hold: hold, Checkouts: g.onBranch[name]})
		}
	}
}

func (g *gitComparison) refIn(repo entry, packed map[string]string, name string) entry {
	loose := g.find(repo, name)
	if unlessRef(loose) != loose {
		return entry{Kind: ref, Text: strings.TrimSpace(string(g.content(loose, maxRefSize)))}
	}
	return packedRef(packed, name)
}

func packedRef(packed map[string]string, name string) entry {
	value, found := packed[name]
	if !found {
		return entry{}
	}
	return entry{Kind: ref, Text: value}
}

// parsePackedRefs maps names to values. A run can write that file, so a name that could lead out of refs/ is passed over.
func parsePackedRefs(data []byte) map[string]string {
	packed := map[string]string{}
	for line := range strings.Lines(string(data)) {
		value, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(name, "refs/") && path.Clean(name) == name && !strings.ContainsAny(name, "\\\x00") {
			packed[name] = value
		}
	}
	return packed
}

// isObject tells git's objects and packs, which never change, from the files that git derives from them.
func isObject(name string) bool {
	return !strings.Contains(name, "objects/info/") && !strings.HasPrefix(path.Base(name), "multi-pack-index")
}

// missing calls found for each file in want that have lacks, or holds with other content.
// The files that git derives from objects count too: older ones are true again once the older objects are back.
func (r *reader) missing(have, want entry, name string, found func(name string, have, want entry)) {
	if want.Kind == file && !strings.HasSuffix(name, "/info/alternates") && (have.Kind != file || have.Sum != want.Sum) {
		found(name, have, want)
	}
	if want.Sum == have.Sum {
		return
	}
	pairs(r.list(have), r.list(want), func(child string, had, wanted entry) {
		if wanted.Kind != absent {
			r.missing(had, wanted, path.Join(name, child), found)
		}
	})
}

// lacks reports whether an object in want is missing from have, or damaged there.
func (r *reader) lacks(have, want entry, name string) (lacks bool) {
	r.missing(have, want, name, func(name string, _, _ entry) { lacks = lacks || isObject(name) })
	return lacks
}
