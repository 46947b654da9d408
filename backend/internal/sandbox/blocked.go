package sandbox

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/internal/lazyregexp"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/signin"
	"runboard/backend/textfile"
)

// BlockKind is what a run lacked.
type BlockKind string

// The kinds of Block, each with the form of its Need.
const (
	BlockedHost    BlockKind = "host"    // a host's name
	BlockedFolder  BlockKind = "folder"  // an entry for Request.Folders
	BlockedSignIn  BlockKind = "sign-in" // an entry for Request.SignIns
	BlockedPort    BlockKind = "port"    // "localhost:PORT"
	BlockedOutside BlockKind = "outside" // "outside"
)

// Block is something that the sandbox seems to have refused.
type Block struct {
	Kind BlockKind
	// Need is what to ask for.
	Need string
	// Evidence is the line of output that suggests it. It is empty for a host, which is certain.
	Evidence string
}

const maxBlocks, maxEvidence = 8, 300

func (r *Run) note(block Block) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refused = append(r.refused, block)
	r.refused = r.refused[max(len(r.refused)-1000, 0):]
}

func (r *Run) forget(block Block) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at := slices.Index(r.refused, block); at >= 0 {
		r.refused = slices.Delete(r.refused, at, at+1)
	}
}

// Blocked guesses, from the end of a failed run's output and from what the proxy
// refused, what the run lacked. A run can print anything, so this is a hint and never a reason to grant.
func (r *Run) Blocked(output string) (blocks []Block) {
	r.mu.Lock()
	found := slices.Clone(r.refused)
	r.mu.Unlock()
	hostWasRefused := len(found) > 0
	for line := range strings.Lines(output) {
		for _, block := range r.blocksIn(line, output, hostWasRefused) {
			block.Evidence = strings.ToValidUTF8(strings.TrimSpace(line[:min(len(line), maxEvidence)]), "")
			found = append(found, block)
		}
	}
	for _, block := range found {
		if len(blocks) < maxBlocks && !slices.ContainsFunc(blocks, func(known Block) bool { return known.Need == block.Need }) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

var (
	writeFailed  = lazyregexp.New(`(?i)read-only file ?system|EROFS|resource busy|EBUSY|operation not permitted|EPERM`)
	readFailed   = lazyregexp.New(`(?i)no such file|ENOENT|not found|does not exist|permission denied`)
	refusedLocal = lazyregexp.New(`(?i)connection refused|ECONNREFUSED|ERR_CONNECTION_REFUSED|(failed|could not|couldn't) (to )?connect`)
	localPort    = lazyregexp.New(`(?:localhost|127\.0\.0\.1|::1)\D{1,12}?(\d{2,5})\b`)
	signInFailed = lazyregexp.New(`(?i)\bE40[13]\b|ENEEDAUTH|\b40[13]\b.*(unauthori[sz]ed|forbidden|error)|(status|error|HTTP)\D{0,12}40[13]\b|no token found|authentication (is )?required`)
	needsOutside = lazyregexp.New(`(?i)could not (write|lock) config file|docker daemon|docker\.sock|permission denied \(publickey|` +
		`authentication agent|failed to sign the data|couldn't load public key|could not read username|no new privileges|sudo: .*(uid|setuid)|` +
		`(cannot|can't|unable to) open display|failed to connect to (the )?bus|unable to locate credentials|` +
		`could not resolve host|temporary failure in name resolution|EAI_AGAIN|network is unreachable|ENETUNREACH`)
	pathInText = lazyregexp.New(`['"‘]((?:\.\.)?/[^'"’\n]+)['"’]|(?:^|[\s(=])((?:\.\.)?/[^\s:'",)]+)`)
)

func (r *Run) blocksIn(line, output string, hostWasRefused bool) (blocks []Block) {
	outside := Block{Kind: BlockedOutside, Need: "outside"}
	switch {
	case needsOutside.MatchString(line):
		return []Block{outside}
	case refusedLocal.MatchString(line):
		for _, match := range localPort.FindAllStringSubmatch(line, -1) {
			if port, _ := strconv.Atoi(match[1]); r.ownerListensOn(port) {
				blocks = append(blocks, Block{Kind: BlockedPort, Need: "localhost:" + match[1]})
			}
		}
		return blocks
	case signInFailed.MatchString(line) && !hostWasRefused: // The proxy's own refusal is a 403 too.
		return r.missingSignIns(output)
	}
	isWrite := writeFailed.MatchString(line)
	if !isWrite && !readFailed.MatchString(line) {
		return nil
	}
	for _, match := range pathInText.FindAllStringSubmatch(line, -1) {
		path := filepath.Clean(match[1] + match[2])
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.dir, path) // Right unless the line has changed its folder.
		}
		existing := nearestExisting(path)
		resolved := filepath.Join(layout.Real(existing), strings.TrimPrefix(path, existing))
		kind := r.rules.At(resolved).Kind
		switch {
		case kind >= layout.Private && (isWrite || kind == layout.Hidden && existing == path):
			blocks = append(blocks, outside)
		case isWrite && (kind == 0 || kind == layout.Shown) && !strings.HasPrefix(line, path+": ") && existing != "/":
			blocks = append(blocks, r.blockForWrite(resolved))
		}
	}
	// A line often starts with the program's path, and ends with the file's.
	return blocks[max(len(blocks)-1, 0):]
}

// blockForWrite names the folder in which a write failed. It does not suggest the whole home folder for the sake of one entry.
func (r *Run) blockForWrite(path string) Block {
	isInHome, isMissing := filepath.Dir(path) == layout.Real(r.env.Get("HOME")), layout.Real(path) == ""
	// A missing entry would be made as a folder, which is wrong for one that is named like a file.
	isNamedLikeFile := filepath.Ext(strings.TrimPrefix(filepath.Base(path), ".")) != ""
	switch {
	case textfile.IsFolder(path), isInHome && isMissing && !isNamedLikeFile:
		return Block{Kind: BlockedFolder, Need: path}
	case isInHome && !isMissing:
		return Block{Kind: BlockedOutside, Need: "outside"} // A single file, such as ~/.bashrc, cannot be granted.
	}
	return Block{Kind: BlockedFolder, Need: filepath.Dir(path)}
}

// ownerListensOn finds out without connecting: a port that cannot be taken is in use.
func (r *Run) ownerListensOn(port int) bool {
	// Another tree's server is not the owner's, and would answer with the wrong code.
	if port > 65535 || slices.Contains(r.request.Ports, port) || r.tree.sandbox.forwardsTo(port) {
		return false
	}
	r.tree.mu.Lock()
	defer r.tree.mu.Unlock()
	if r.tree.forwards[port] != nil {
		return false // The tree's own server has that number.
	}
	listeners := listenForOwner(port)
	closeAll(listeners)
	return listeners == nil
}

// missingSignIns lists the withheld sign-ins of the tools that the output mentions, or else all of them.
func (r *Run) missingSignIns(output string) []Block {
	var all, mentioned []Block
	for _, file := range signin.Files(r.env) {
		if slices.Contains(r.request.SignIns, file.Path) {
			continue
		}
		block := Block{Kind: BlockedSignIn, Need: file.Path}
		all = append(all, block)
		if regexp.MustCompile(`(?i)\b(` + strings.Join(file.Tools, "|") + `)\b`).MatchString(output) {
			mentioned = append(mentioned, block)
		}
	}
	if mentioned != nil {
		return mentioned
	}
	return all
}

// offeredFiles are the sign-in files that the run was granted. A path that is no such file grants nothing.
func (r *Run) offeredFiles() (paths []string) {
	for _, rule := range r.rules {
		if rule.Kind == layout.Redacted && slices.Contains(r.request.SignIns, rule.Path) {
			paths = append(paths, rule.Path)
		}
	}
	return paths
}
