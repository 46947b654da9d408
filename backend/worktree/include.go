package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/textfile"
)

const (
	includeFile    = ".worktreeinclude"
	maxIncludeSize = 64 << 10
)

// includePatterns gives the patterns of a checkout's .worktreeinclude as options for ls-files.
// Git is not given the file itself, which it could not read if an editor saved it as UTF-16.
func includePatterns(checkout string) (options []string, err error) {
	file, err := textfile.Read(filepath.Join(checkout, includeFile), maxIncludeSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for line := range strings.Lines(file.Text) {
		pattern := strings.TrimSpace(line)
		if pattern != "" && pattern[0] != '#' {
			options = append(options, "--exclude="+pattern)
		}
	}
	return options, nil
}

// included lists the untracked files of g's checkout that patterns name.
func (g git) included(patterns []string) []string {
	if len(patterns) == 0 {
		return nil
	}
	// A name that ends in a slash is a repository of its own.
	return slices.DeleteFunc(g.List(slices.Concat([]string{"ls-files", "-z", "--others", "--ignored"}, patterns)...),
		func(name string) bool { return strings.HasSuffix(name, "/") })
}

// ignoredAmong keeps the files that g's checkout ignores, whether or not they exist there.
func (g git) ignoredAmong(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	g.Git.Input = strings.Join(files, "\x00")
	output, _ := g.Ask("check-ignore", "-z", "--stdin")
	return gitrun.Fields(output)
}

// copyIncluded copies from each of the owner's checkouts in turn, so that the first to have a file wins.
// With renew, it replaces a copy that differs from the owner's file.
func (r Repository) copyIncluded(ctx context.Context, owners []string, dir string, renew bool) error {
	var patterns []string
	for _, checkout := range slices.Backward(owners) {
		own, err := includePatterns(checkout)
		if err != nil {
			return err
		}
		patterns = append(patterns, own...)
	}
	g := r.git(ctx)
	var failures []error
	seen := map[string]bool{}
	for _, checkout := range owners {
		// A file that dir does not ignore would be committed with the card's work.
		for _, name := range g.in(dir).ignoredAmong(g.in(checkout).included(patterns)) {
			if renew && !seen[name] && !isCopy(checkout, dir, name) {
				removeWithin(dir, name)
			}
			seen[name] = true
			if err := copyNew(checkout, dir, filepath.FromSlash(name)); err != nil && !errors.Is(err, fs.ErrExist) {
				failures = append(failures, fmt.Errorf("%s was not copied: %w", name, err))
			}
		}
	}
	return errors.Join(append(failures[:min(len(failures), 5)], g.Err())...)
}

// removeWithin follows no link out of dir. A file that cannot be removed stays as the copy.
func removeWithin(dir, name string) {
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		_ = root.Remove(name)
	}
}

// copyNew copies a file with its mode, and a link as a link. It follows no link out of either folder.
func copyNew(fromDir, toDir, name string) error {
	from, err := os.OpenRoot(fromDir)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenRoot(toDir)
	if err != nil {
		return err
	}
	defer to.Close()
	info, err := from.Lstat(name)
	if err == nil {
		err = to.MkdirAll(filepath.Dir(name), 0o755)
	}
	if err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return to.Symlink(linkTarget(fromDir, name), name)
	}
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err = errors.Join(err, target.Close()); err != nil {
		_ = to.Remove(name) // Half a file would pass for the whole one next time.
	}
	return err
}

// linkTarget gives what the copy of a link must hold. One that climbs out of its checkout would lead nowhere from another.
func linkTarget(checkout, name string) string {
	target, _ := os.Readlink(filepath.Join(checkout, name))
	if reached := filepath.Join(filepath.Dir(name), target); !filepath.IsAbs(target) && !filepath.IsLocal(reached) {
		return filepath.Join(checkout, reached)
	}
	return target
}

// localSettings matches the names of files that a program needs, and that each developer keeps for themselves.
var localSettings = lazyregexp.New(`^(\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars|\.npmrc|local\.properties|local_settings\.py|local\.settings\.json|master\.key)$`)

// NotIncluded lists the project's ignored files of local settings that .worktreeinclude does not name.
func (r Repository) NotIncluded(ctx context.Context) ([]string, error) {
	patterns, err := includePatterns(r.Root)
	if err != nil {
		return nil, err
	}
	g := r.git(ctx)
	// With --directory, git does not look into an ignored folder such as node_modules.
	files := slices.DeleteFunc(g.List("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"), func(name string) bool {
		return strings.HasSuffix(name, "/") || strings.ContainsAny(name, "\r\n") || !localSettings.MatchString(path.Base(name))
	})
	if len(files) == 0 {
		return nil, g.Err()
	}
	included := g.included(patterns)
	return slices.DeleteFunc(files, func(name string) bool { return slices.Contains(included, name) }), g.Err()
}

var wildcard = lazyregexp.New(`[\\*?\[]`)

// Include adds a line for each file to the project's .worktreeinclude, unless it has that line.
func (r Repository) Include(files []string) error {
	if err := textfile.CheckWritable(r.Root, includeFile); err != nil {
		return err
	}
	name := filepath.Join(r.Root, includeFile)
	file, err := textfile.Read(name, maxIncludeSize)
	if errors.Is(err, fs.ErrNotExist) {
		file = textfile.New(name)
	} else if err != nil {
		return err
	}
	text := file.Text
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += file.Newline()
	}
	for _, included := range files {
		if !filepath.IsLocal(included) || strings.ContainsAny(included, "\r\n\x00") {
			return api.Errorf(api.CodeInvalid, "%.80q is not a file in the project. Name it from the project's root.", included)
		}
		line := "/" + wildcard.ReplaceAllString(path.Clean(filepath.ToSlash(included)), `\$0`) + file.Newline()
		if !strings.Contains("\n"+text, "\n"+line) {
			text += line
		}
	}
	return file.Save(text)
}
