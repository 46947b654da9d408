package main

import (
	"bytes"
	"errors"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const (
	mergedPath = "merged"
	// publicMark starts each public name in the merged package. Its capital letter makes the name exported.
	publicMark = "Public:"
)

// loadPackages gives the types of every package that can be imported, internal ones included.
// It always reads the Linux build, so that the answer is the same on every machine.
func loadPackages(root string) ([]*types.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Dir:  root,
		Mode: packages.NeedName | packages.NeedTypes,
		Env:  append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0"),
	}, packagePatterns(root)...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the packages do not compile")
	}
	var libraries []*types.Package
	for _, pkg := range loaded {
		// A folder of tests alone, like a program, offers nothing to import.
		if pkg.Name != "main" && pkg.Types.Scope().Len() > 0 {
			libraries = append(libraries, pkg.Types)
		}
	}
	return libraries, nil
}

// packagePatterns stands in for ./..., which would walk into node_modules and the build's own tools.
func packagePatterns(root string) []string {
	patterns := []string{"./frontend"}
	entries, _ := os.ReadDir(root) // If the root cannot be read, loading says so.
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && name[0] != '.' && name != "build" && name != "frontend" {
			patterns = append(patterns, "./"+name+"/...")
		}
	}
	return patterns
}

func isInternal(path string) bool {
	return strings.HasPrefix(path+"/", "runboard/backend/internal/") || strings.HasPrefix(path+"/", "runboard/app/internal/")
}

// mergePackages moves the names of all packages into one, each prefixed with its import path.
// The packages are not usable afterwards.
//
// apidiff follows an alias only within one package. Comparing package by package, it would call
// "type T = internal.T" a break even when nothing about T changed. In the merged package such a
// move is a mere renaming, and apidiff goes on to compare the type's fields and methods.
func mergePackages(all []*types.Package) *types.Package {
	merged := types.NewPackage(mergedPath, mergedPath)
	for _, pkg := range all {
		for _, short := range pkg.Scope().Names() {
			name := strings.TrimPrefix(pkg.Path(), "runboard/") + "." + short
			if token.IsExported(short) && !isInternal(pkg.Path()) {
				name = publicMark + name
			}
			switch object := pkg.Scope().Lookup(short).(type) {
			case *types.TypeName:
				// Every use of the type points to this object, so it is changed in place.
				*object = *types.NewTypeName(token.NoPos, merged, name, object.Type())
				merged.Scope().Insert(object)
			case *types.Func:
				merged.Scope().Insert(types.NewFunc(token.NoPos, merged, name, object.Signature()))
			case *types.Var:
				merged.Scope().Insert(types.NewVar(token.NoPos, merged, name, object.Type()))
			case *types.Const:
				merged.Scope().Insert(types.NewConst(token.NoPos, merged, name, object.Type(), object.Val()))
			}
		}
	}
	merged.MarkComplete()
	return merged
}

// mergingMarks matches what merging adds to a name in apidiff's messages. For a method, that includes
// a second copy of the package's path.
var mergingMarks = regexp.MustCompile(`^runboard/[^.]+\.(\(\*)?` + mergedPath + `\.` + publicMark + `|(?:` + mergedPath + `\.)?` + publicMark)

// compareNames describes the changes between two merged packages.
func compareNames(released, current *types.Package) (broken, added []string) {
	for _, change := range apidiff.Changes(released, current).Changes {
		message := mergingMarks.ReplaceAllString(change.Message, "$1")
		if change.Compatible {
			added = append(added, message)
		} else {
			broken = append(broken, message)
		}
	}
	slices.Sort(added)
	return broken, added
}

func writeNames(path string, merged *types.Package) error {
	var data bytes.Buffer
	// An empty file set keeps the paths of the recording machine out of the export.
	if err := gcexportdata.Write(&data, token.NewFileSet(), merged); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}

func readNames(path string) (*types.Package, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(bytes.NewReader(data), token.NewFileSet(), map[string]*types.Package{}, mergedPath)
}
