// Command compat checks that the exported Go names and the operations of every release still work.
//
//	compat check ROOT            compares the checkout at ROOT with each recorded release
//	compat added ROOT            also lists the Go names that were added since each release
//	compat record ROOT VERSION   records the checkout at ROOT as that release
//
// It is a module of its own, so that the app does not depend on the libraries that it needs.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Each release has a folder in releasesFolder, which holds these files.
const (
	releasesFolder = "app/story/testdata/released"
	namesFile      = "names.export"
	packagesFile   = "packages.txt"
	operationsFile = "operations.txt"
)

// surface is all that one version offers to other programs.
type surface struct {
	names      *types.Package // see mergePackages
	packages   []string       // the import paths that are not internal
	operations []string       // see describeOperations
}

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && (args[0] == "check" || args[0] == "added"):
		err = check(args[1], args[0] == "added")
	case len(args) == 3 && args[0] == "record":
		err = record(args[1], args[2])
	default:
		err = errors.New("usage: compat check ROOT | added ROOT | record ROOT VERSION")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func check(root string, listAdded bool) error {
	current, err := surfaceOf(root)
	if err != nil {
		return err
	}
	folders, err := os.ReadDir(filepath.Join(root, releasesFolder))
	if err != nil {
		return err
	}
	var faults, releasedPackages []string
	for _, folder := range folders {
		released, err := readRelease(filepath.Join(root, releasesFolder, folder.Name()))
		if err != nil {
			return err
		}
		broken, added := compareNames(released.names, current.names)
		for _, change := range slices.Concat(broken, brokenOperations(released.operations, current.operations)) {
			faults = append(faults, fmt.Sprintf("Breaks %s: %s", folder.Name(), change))
		}
		if listAdded {
			fmt.Printf("Since %s:\n  %s\n", folder.Name(), strings.Join(added, "\n  "))
		}
		releasedPackages = append(releasedPackages, released.packages...)
	}
	for _, path := range current.packages {
		if !slices.Contains(releasedPackages, path) {
			faults = append(faults, path+" is a new public package. Move it under backend/internal or app/internal.")
		}
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(faults, "\n"))
	}
	return nil
}

func surfaceOf(root string) (surface, error) {
	loaded, err := loadPackages(root)
	if err != nil {
		return surface{}, err
	}
	var found surface
	for _, pkg := range loaded {
		if !isInternal(pkg.Path()) {
			found.packages = append(found.packages, pkg.Path())
		}
	}
	slices.Sort(found.packages)
	// The operations come first, because merging renames the types that they are found by.
	found.operations, err = describeOperations(root, loaded)
	found.names = mergePackages(loaded)
	return found, err
}

func record(root, version string) error {
	current, err := surfaceOf(root)
	if err != nil {
		return err
	}
	folder := filepath.Join(root, releasesFolder, version)
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		writeNames(filepath.Join(folder, namesFile), current.names),
		writeLines(filepath.Join(folder, packagesFile), current.packages),
		writeLines(filepath.Join(folder, operationsFile), current.operations),
	)
}

func readRelease(folder string) (surface, error) {
	names, namesErr := readNames(filepath.Join(folder, namesFile))
	packages, packagesErr := readLines(filepath.Join(folder, packagesFile))
	operations, operationsErr := readLines(filepath.Join(folder, operationsFile))
	return surface{names, packages, operations}, errors.Join(namesErr, packagesErr, operationsErr)
}

func writeLines(path string, lines []string) error {
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

func readLines(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	return splitLines(text), err
}

func splitLines(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}
