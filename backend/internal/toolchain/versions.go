package toolchain

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/textfile"
)

const maxPinBytes = 64 << 10

// pinFiles each name the version of one tool. The tools have the names that asdf gives them.
var pinFiles = []struct{ file, tool string }{
	{".nvmrc", "nodejs"}, {".node-version", "nodejs"}, {".python-version", "python"}, {".ruby-version", "ruby"},
}

// pinnedVersions gives the program folders of the versions that the nearest pin of each tool names.
// A pin is only ever compared with the names of what the owner has installed, and is never used as a path.
func pinnedVersions(place Place, folders []string) (programs []string) {
	var seen []string
	for _, dir := range folders {
		var pins [][]string
		for _, pin := range pinFiles {
			for _, words := range readLines(filepath.Join(dir, pin.file)) {
				pins = append(pins, []string{pin.tool, words[0]})
			}
		}
		for _, pin := range append(pins, readLines(filepath.Join(dir, ".tool-versions"))...) {
			tool := pin[0]
			if tool == "node" {
				tool = "nodejs"
			}
			if len(pin) < 2 || slices.Contains(seen, tool) || filepath.Base(tool) != tool || !filepath.IsLocal(tool) {
				continue
			}
			seen = append(seen, tool)
			if found := installed(place, tool, pin[1]); found != "" && !place.Holds(found) && !splitsPath(found) {
				programs = append(programs, found)
			}
		}
	}
	return programs
}

// readLines gives the words of each line that has any outside a comment. A file that cannot be read has none.
func readLines(path string) (lines [][]string) {
	if !exists(path) {
		return nil
	}
	file, err := textfile.Read(path, maxPinBytes)
	if err != nil {
		return nil
	}
	for line := range strings.Lines(file.Text) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines
}

// stores are the folders in which version managers keep a tool's versions, one folder for each.
func stores(place Place, tool string) []string {
	home, data := place.home(), place.dataHome()
	miseName := cmp.Or(map[string]string{"nodejs": "node", "golang": "go"}[tool], tool)
	own := map[string][]string{
		"nodejs": {
			filepath.Join(place.folder("NVM_DIR", home, ".nvm"), "versions/node"),
			filepath.Join(place.folder("FNM_DIR", data, "fnm"), "node-versions"),
			filepath.Join(place.folder("NODENV_ROOT", home, ".nodenv"), "versions"),
		},
		"python": {filepath.Join(place.folder("PYENV_ROOT", home, ".pyenv"), "versions")},
		"ruby":   {filepath.Join(place.folder("RBENV_ROOT", home, ".rbenv"), "versions")},
	}
	return append(own[tool],
		filepath.Join(place.folder("ASDF_DATA_DIR", home, ".asdf"), "installs", tool),
		filepath.Join(place.folder("MISE_DATA_DIR", data, "mise"), "installs", miseName))
}

// installed gives the programs of the newest installed version that wanted names, as 20 names 20.11.1.
func installed(place Place, tool, wanted string) string {
	if tool == "nodejs" {
		wanted = followAlias(filepath.Join(place.folder("NVM_DIR", place.home(), ".nvm"), "alias"), wanted)
	}
	wanted = strings.TrimPrefix(strings.TrimPrefix(wanted, tool+"-"), "v")
	anyVersion := wanted == "latest" || wanted == "node" || wanted == "stable"
	for _, store := range stores(place, tool) {
		entries, _ := os.ReadDir(store) // Most managers are not installed.
		slices.SortFunc(entries, func(a, b os.DirEntry) int { return slices.Compare(numbers(b.Name()), numbers(a.Name())) })
		for _, entry := range entries {
			version := strings.TrimPrefix(entry.Name(), "v")
			if !anyVersion && version != wanted && !strings.HasPrefix(version, wanted+".") {
				continue
			}
			for _, below := range []string{"bin", "installation/bin", "go/bin"} {
				if programs := filepath.Join(store, entry.Name(), below); filepath.IsAbs(programs) && exists(programs) {
					return programs
				}
			}
		}
	}
	return ""
}

// followAlias resolves a name such as lts/* or default, which nvm keeps as a file that holds the next name.
func followAlias(aliases, name string) string {
	const longestChain = 8
	for range longestChain {
		if !filepath.IsLocal(name) {
			break
		}
		lines := readLines(filepath.Join(aliases, name))
		if len(lines) == 0 {
			break
		}
		name = lines[0][0]
	}
	return name
}

func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(strings.TrimPrefix(version, "v"), ".") {
		number, _ := strconv.Atoi(part) // A word sorts below every release.
		parts = append(parts, number)
	}
	return parts
}
