// Package findings reads a change as a careful reviewer would: does it delete or skip tests, or edit what a
// required check runs? It also makes the tree in which the change's tests meet the code from before it.
//
// It reads git's objects, and runs nothing of the project's.
package findings

import (
	"context"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/findings/reach"
	"runboard/backend/internal/findings/suite"
	"runboard/backend/internal/gitrun"
)

// maxItems is how many findings of one kind are listed.
const maxItems = 100

// Change is the difference between two git trees.
type Change struct {
	// Git runs at the top of the repository, and Project is the project's folder from there.
	Git      gitrun.Git
	Project  string
	From, To string
	Files    []api.WorkFile
}

// Report is what reading a change has shown.
type Report struct {
	Items  []api.Finding
	Counts map[api.FindingKind]int
	// NewTests leaves out tests that were only moved or renamed.
	NewTests []suite.Test
	// Unread are files that may hold tests, but are too large.
	Unread []string
	// TestFiles are the changed files that serve only the tests, or the part of a file that does.
	TestFiles []TestFile
	// LeftOut are the files with new tests that are not among TestFiles.
	LeftOut []string
}

// Read looks at a change. checks are the actions that are required of it.
func Read(ctx context.Context, change Change, checks []api.Action) (Report, error) {
	report := Report{Counts: map[api.FindingKind]int{}}
	o := change.objects(ctx)
	report.readTests(o, change.Files)

	trees := reach.Change{Before: o.tree(change.From), After: o.tree(change.To)}
	for _, file := range change.Files {
		trees.Paths = append(trees.Paths, file.Path, oldPath(file))
	}
	report.readChecks(trees, change.Project, checks)
	return report, o.err
}

func (c Change) objects(ctx context.Context) *objects {
	return &objects{ctx: ctx, git: c.Git, texts: map[string]string{}, tooLarge: map[string]bool{}}
}

func (r *Report) add(finding api.Finding, count int) {
	r.Counts[finding.Kind] += count
	listed := 0
	for _, item := range r.Items {
		if item.Kind == finding.Kind {
			listed++
		}
	}
	if listed < maxItems {
		r.Items = append(r.Items, finding)
	}
}

func (r *Report) readTests(o *objects, changed []api.WorkFile) {
	mayHoldTests := func(file api.WorkFile) bool {
		return suite.MayHoldTests(file.Path) || suite.MayHoldTests(oldPath(file))
	}
	var ids []string
	for _, file := range changed {
		if mayHoldTests(file) {
			ids = append(ids, file.OldObject, file.Object)
		}
	}
	o.fetch(ids...)

	var sources []suite.File
	for _, file := range changed {
		source := suite.File{OldPath: oldPath(file), Path: file.Path}
		switch {
		case !mayHoldTests(file):
		case o.tooLarge[file.OldObject] || o.tooLarge[file.Object]:
			r.Unread = append(r.Unread, file.Path)
		default:
			source.Before, source.After = o.text(file.OldObject), o.text(file.Object)
			sources = append(sources, source)
		}
		r.TestFiles = append(r.TestFiles, testFilesOf(file, source)...)
	}

	difference := suite.Compare(sources)
	for _, test := range difference.Deleted {
		r.add(api.Finding{Kind: api.FindingDeleted, Path: test.Path, Line: test.Line, Name: test.Name}, 1)
	}
	for _, skip := range difference.Skips {
		finding := api.Finding{Kind: api.FindingSkipped, Path: skip.Path, Line: skip.Line, Name: skip.Name, Detail: skip.Mark, Conditional: skip.Conditional}
		if skip.Only {
			finding.Kind, skip.Tests = api.FindingOnly, 1
		}
		r.add(finding, skip.Tests)
	}
	r.NewTests = difference.Added
	for _, test := range r.NewTests {
		if !slices.Contains(r.LeftOut, test.Path) && !slices.ContainsFunc(r.TestFiles, func(file TestFile) bool { return file.Path == test.Path }) {
			r.LeftOut = append(r.LeftOut, test.Path)
		}
	}
}
