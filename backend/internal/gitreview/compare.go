package gitreview

import (
	"context"
	"strconv"
	"strings"

	"runboard/backend/api"
)

const submoduleMode = "160000"

// diffTree is how every comparison starts, so that all of them pair up renames and cut hunks alike.
func diffTree(options ...string) []string {
	return append([]string{"diff-tree", "-r", "--find-renames", "--histogram", "--ignore-submodules=none"}, options...)
}

// List names the files that differ between two trees, without their lines.
func (c Checkout) List(ctx context.Context, from, to string) ([]api.WorkFile, error) {
	if err := checkIDs(from, to); err != nil || from == to {
		return nil, err
	}
	output, err := c.run(ctx, diffTree("-z", "--raw", from, to)...)
	files, _ := parseRaw(output)
	return files, err
}

// Compare is List with each file's counts and hunks.
func (c Checkout) Compare(ctx context.Context, from, to string) ([]api.WorkFile, error) {
	if err := checkIDs(from, to); err != nil || from == to {
		return nil, err
	}
	// Git prints the three formats one after another, each with the files in the same order.
	output, err := c.run(ctx, diffTree("-z", "--raw", "--numstat", "--patch", from, to)...)
	if err != nil {
		return nil, err
	}
	files, rest := parseRaw(output)
	for i := range files {
		rest = parseCounts(&files[i], rest)
	}
	patches := splitPatches(strings.TrimPrefix(rest, "\x00"), len(output) >= maxOutput)
	for i := range min(len(files), len(patches)) {
		files[i].Hunks = hunksIn(patches[i])
	}
	return files, c.markGenerated(ctx, files)
}

// parseRaw reads entries of the form ":MODE MODE OBJECT OBJECT STATUS\0PATH\0", where a rename has two paths.
func parseRaw(output string) (files []api.WorkFile, rest string) {
	next := func() (field string) {
		field, output, _ = strings.Cut(output, "\x00")
		return field
	}
	for strings.HasPrefix(output, ":") {
		words := strings.Fields(next()[1:])
		if len(words) < 5 {
			break
		}
		file := api.WorkFile{OldMode: words[0], Mode: words[1], OldObject: words[2], Object: words[3], Status: "modified", Path: next()}
		switch words[4][0] {
		case 'A':
			file.Status, file.OldMode, file.OldObject = "added", "", ""
		case 'D':
			file.Status, file.Mode, file.Object = "deleted", "", ""
		case 'R':
			file.Status, file.OldPath, file.Path = "renamed", file.Path, next()
		}
		files = append(files, file)
	}
	return files, output
}

// parseCounts reads one entry of the form "ADDED\tREMOVED\tPATH\0". A rename has its two paths after that, in place of PATH.
func parseCounts(file *api.WorkFile, output string) (rest string) {
	entry, rest, _ := strings.Cut(output, "\x00")
	if file.OldPath != "" {
		_, rest, _ = strings.Cut(rest, "\x00")
		_, rest, _ = strings.Cut(rest, "\x00")
	}
	added, entry, _ := strings.Cut(entry, "\t")
	removed, _, _ := strings.Cut(entry, "\t")
	file.Binary = added == "-"
	file.Added, _ = strconv.Atoi(added)
	file.Removed, _ = strconv.Atoi(removed)
	return rest
}

// splitPatches gives one patch for each file. If the output was cut short, the last one is left out.
func splitPatches(output string, cutShort bool) (patches []string) {
	previous := ""
	for _, part := range strings.Split("\n"+strings.TrimSuffix(output, "\n"), "\ndiff --git ")[1:] {
		header, _, _ := strings.Cut(part, "\n")
		if header == previous {
			// A file that became a link, or the reverse, is printed as a deletion and then an addition.
			patches[len(patches)-1] = "\n" + joinHunks(hunksIn(patches[len(patches)-1]), hunksIn(part+"\n"))
			continue
		}
		patches, previous = append(patches, part+"\n"), header
	}
	if cutShort && len(patches) > 0 {
		return patches[:len(patches)-1]
	}
	return patches
}

// hunksIn drops a patch's file header.
func hunksIn(patch string) string {
	if at := strings.Index(patch, "\n@@ "); at >= 0 {
		return patch[at+1:]
	}
	return ""
}

// Edits gives the smallest stretches of lines in which two blobs differ.
func (c Checkout) Edits(ctx context.Context, oldObject, object string) ([]Hunk, error) {
	patch, err := c.run(ctx, "diff", "--no-color", "--text", "--histogram", "--unified=0", "--inter-hunk-context=0", oldObject, object)
	return parseHunks(hunksIn(patch)), err
}

// pathsOf gives every path that the files had or have.
func pathsOf(files ...api.WorkFile) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
		if file.OldPath != "" {
			paths = append(paths, file.OldPath)
		}
	}
	return paths
}

// Touched gives the set of every path that the files had or have.
func Touched(files ...api.WorkFile) map[string]bool {
	touched := map[string]bool{}
	for _, path := range pathsOf(files...) {
		touched[path] = true
	}
	return touched
}
