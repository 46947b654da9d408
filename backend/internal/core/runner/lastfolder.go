package runner

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"slices"
)

// A shell reports the folder in which its line ended on its stderr, as a NUL byte, a random word,
// the folder and another NUL. That needs no file and no further pipe, and so works in any sandbox.

const maxFolderBytes = 4096

// doForTerminals is Do. It also tells the terminals that want to know where the line ended.
func (r *Runner) doForTerminals(ctx context.Context, spec Spec, run Execution) Exit {
	job := spec.Job
	wanted := slices.ContainsFunc(spec.Terminals, func(t *Terminal) bool { return t.wantsFolder })
	if !wanted || job.Work != nil || job.Command.Program != nil || len(job.Filters) > 0 || job.MergeErrors {
		return r.Do(ctx, job, run)
	}
	run.folderMark = rand.Text()
	catcher := &folderCatcher{to: run.Stderr, mark: []byte("\x00" + run.folderMark)}
	run.Stderr = catcher
	exit := r.Do(ctx, job, run)
	catcher.flush()
	for _, terminal := range spec.Terminals {
		terminal.update(func() { terminal.folder = catcher.folder })
	}
	return exit
}

// reportingFolder gives a line for Bash that reports its last folder. The trap
// stands on the line's own first line, so that Bash's messages keep their line numbers.
func reportingFolder(line, mark string) string {
	trap := `trap '{ set +eux; } 2>/dev/null; builtin printf "\0%s%s\0" ` + mark + ` "$PWD" >&2' EXIT; `
	if mark == "" || len(trap)+len(line) > maxScriptArgument {
		return line
	}
	return trap + line
}

// folderCatcher takes the report out of a stream, and passes all else on.
type folderCatcher struct {
	to     io.Writer
	mark   []byte
	held   []byte
	folder string
}

func (c *folderCatcher) Write(data []byte) (int, error) {
	text := append(c.held, data...)
	c.held = nil
	before, after, found := bytes.Cut(text, c.mark)
	folder, rest, whole := bytes.Cut(after, []byte{0})
	pass := text
	switch last := bytes.LastIndexByte(text, 0); {
	case found && whole:
		c.folder, pass = string(folder), slices.Concat(before, rest)
	case found && len(after) <= maxFolderBytes:
		pass, c.held = before, bytes.Clone(text[len(before):])
	case last >= 0 && bytes.HasPrefix(c.mark, text[last:]):
		pass, c.held = text[:last], bytes.Clone(text[last:])
	}
	if len(pass) == 0 {
		return len(data), nil
	}
	_, err := c.to.Write(pass)
	return len(data), err
}

func (c *folderCatcher) flush() {
	if len(c.held) > 0 {
		_, _ = c.to.Write(c.held) // The run is over, so a failure has nobody to tell.
	}
}
