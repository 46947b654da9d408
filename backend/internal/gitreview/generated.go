package gitreview

import (
	"context"
	"path"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// generatedNames match the last part of a path.
var generatedNames = []string{
	"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "go.sum", "go.work.sum", "Package.resolved",
	"*.min.js", "*.min.css", "*.js.map", "*.css.map", "*.pb.go", "*_pb2.py", "*.gen.*", "*.generated.*",
}

// generatedMark finds a generator's notice among the first lines of hunks that start at the top of their file.
var generatedMark = lazyregexp.New(`\A@@ -\S+ \+1[, ].*\n(?:.*\n){0,4}[+ ]\W*(?:Code generated .* DO NOT EDIT|@generated)`)

// markGenerated marks the files that a program wrote. The attribute linguist-generated has the last word, either way.
func (c Checkout) markGenerated(ctx context.Context, files []api.WorkFile) error {
	if len(files) == 0 {
		return nil
	}
	output, err := c.withInput(strings.Join(pathsOf(files...), "\x00")).run(ctx, "check-attr", "-z", "--stdin", "linguist-generated")
	declared := map[string]string{}
	for entry := range slices.Chunk(strings.Split(output, "\x00"), 3) {
		declared[entry[0]] = entry[len(entry)-1]
	}
	for i, file := range files {
		switch declared[file.Path] {
		case "set", "true":
			files[i].Generated = true
		case "unset", "false":
		default:
			files[i].Generated = generatedMark.MatchString(file.Hunks) || slices.ContainsFunc(generatedNames, func(pattern string) bool {
				matches, _ := path.Match(pattern, path.Base(file.Path))
				return matches
			})
		}
	}
	return err
}
