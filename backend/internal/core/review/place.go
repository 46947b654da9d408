package review

import (
	"cmp"
	"context"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitreview"
)

// placer finds where comments belong in one view. It remembers what git said, since comments share trees and files.
type placer struct {
	ctx      context.Context
	checkout gitreview.Checkout
	// from and to are empty if the files cannot be read.
	from, to string
	lists    map[[2]string][]api.WorkFile
	edits    map[[2]string][]gitreview.Hunk
}

func (r *Reviews) newPlacer(ctx context.Context, project *workspace.Project, view api.WorkView) *placer {
	p := &placer{ctx: ctx, lists: map[[2]string][]api.WorkFile{}, edits: map[[2]string][]gitreview.Hunk{}}
	if checkout, err := r.checkout(ctx, project, view.Card); err == nil {
		p.checkout, p.from, p.to = checkout, view.From, view.To
	}
	return p
}

// spot is some lines of a file, or the whole file if first is 0.
type spot struct {
	path        string
	first, last int
	// changed is set if the lines are not those that were followed here.
	changed bool
}

// follow finds lines of one tree in another. If git no longer has a tree, they are taken to be where they were.
func (p *placer) follow(at spot, from, to string) spot {
	trees := [2]string{from, to}
	if _, known := p.lists[trees]; !known {
		p.lists[trees], _ = p.checkout.List(p.ctx, from, to)
	}
	index := slices.IndexFunc(p.lists[trees], func(file api.WorkFile) bool { return cmp.Or(file.OldPath, file.Path) == at.path })
	if index < 0 {
		return at
	}
	file := p.lists[trees][index]
	if file.Object == "" || file.OldObject == "" || at.first == 0 {
		return spot{path: file.Path, changed: file.Object != file.OldObject}
	}
	objects := [2]string{file.OldObject, file.Object}
	if _, known := p.edits[objects]; !known {
		p.edits[objects], _ = p.checkout.Edits(p.ctx, file.OldObject, file.Object)
	}
	found := spot{path: file.Path}
	found.first, found.last, found.changed = gitreview.Follow(p.edits[objects], at.first, at.last)
	return found
}

// place gives a comment with its present lines and state.
func (p *placer) place(c comment) api.Comment {
	placed := c.Comment
	if c.Tree != "" && p.to != "" {
		written := spot{path: c.Path, first: c.Line, last: c.EndLine}
		now := p.follow(written, c.Tree, p.to)
		placed.Old, placed.Outdated = false, now.changed
		if c.Old {
			// These lines were most likely removed already. What counts is whether their place has changed again.
			then := p.follow(written, c.Tree, c.Against)
			cameBack := then.changed && !now.changed
			placed.Outdated = cameBack || p.follow(spot{path: then.path, first: then.first, last: then.last}, c.Against, p.to).changed
			if before := p.follow(written, c.Tree, p.from); !before.changed {
				placed.Old, now.first, now.last = true, before.first, before.last
			}
		}
		placed.Path, placed.Line, placed.EndLine = now.path, now.first, now.last
	}
	if c.State == api.CommentOpen && (c.Closed || placed.Outdated) {
		placed.State = api.CommentAddressed
	}
	return placed
}
