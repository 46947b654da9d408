package handoff

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/record"
	"runboard/backend/internal/hooks"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/store"
	"runboard/backend/textfile"
)

// maxTargets is the number of files from which an edit always asks.
const maxTargets = 500

// unasked is what a conversation's agent was allowed to do with no question, and has not finished.
type unasked struct {
	mu sync.Mutex
	// spec is how the agent was started.
	spec agent.Spec
	// edits end the snapshots round tool calls.
	edits map[acp.ToolCallId]func()
	// targets are the files that each open tool call has shown a change to.
	targets map[acp.ToolCallId][]string
	// lines are the shell calls that were let through to the gate. routeLost is set once one of them did not get there.
	lines     map[acp.ToolCallId]bool
	routeLost bool
}

func (u *unasked) begin(spec agent.Spec) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.spec, u.edits, u.lines = spec, map[acp.ToolCallId]func(){}, map[acp.ToolCallId]bool{}
	u.targets = map[acp.ToolCallId][]string{}
}

// noteTargets remembers where a tool call's changes go. Codex names the destination of a move only here, and not in its request.
func (u *unasked) noteTargets(id acp.ToolCallId, content []acp.ToolCallContent) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.targets) >= maxOpenTools {
		clear(u.targets)
	}
	for _, block := range content {
		if block.Diff != nil && len(u.targets[id]) < maxTargets && !slices.Contains(u.targets[id], block.Diff.Path) {
			u.targets[id] = append(u.targets[id], block.Diff.Path)
		}
	}
}

// pathsWritten gives all the paths that a request may write to, or none if they cannot all be known.
func (u *unasked) pathsWritten(call acp.ToolCallUpdate) []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	targets := u.targets[call.ToolCallId]
	// Codex shows no change that is very large, and so not where it goes.
	if len(targets) >= maxTargets || u.spec.Name == hooks.Codex && len(targets) < len(valueOf(call.Locations)) {
		return nil
	}
	return append(pathsOf(call), targets...)
}

// editsUnasked reports whether the agent may edit its folder with no question: the project is sandboxed, and the folder is the card's own.
func (c *conversation) editsUnasked() bool {
	if c.Sandbox == nil || c.Undo == nil || c.caller.Dir == c.project.Root {
		return false
	}
	standing, err := c.Sandbox.Standing(c.project.Root)
	return err == nil && standing.Active
}

// permitEdit lets an edit of the card's own worktree pass, between two snapshots. It gives false for any other request,
// and for an edit that could not be undone. The error is a guard's refusal.
func (c *conversation) permitEdit(ctx context.Context, call acp.ToolCallUpdate, kind string, asked judge.Permission) (permitted bool, refusal error) {
	edits := []acp.ToolKind{acp.ToolKindEdit, acp.ToolKindDelete, acp.ToolKindMove}
	if !slices.Contains(edits, acp.ToolKind(kind)) || !c.editsUnasked() {
		return false, nil
	}
	paths := c.unasked.pathsWritten(call)
	if len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool { return !isOrdinaryFileOf(c.caller.Dir, path) }) {
		return false, nil
	}
	runID := record.NewRunID()
	end, err := c.Undo.Begin(ctx, runID, c.caller.Dir)
	if err != nil {
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "This edit asks, because it could not be undone: " + c.clip(err.Error(), maxError)})
		return false, nil
	}
	if err := c.Gate.PermitUnasked(ctx, runID, c.call(api.CallPermission), asked, "the card's own worktree"); err != nil {
		end(ctx)
		return false, err
	}
	c.unasked.mu.Lock()
	earlier := c.unasked.edits[call.ToolCallId]
	c.unasked.edits[call.ToolCallId] = func() {
		if earlier != nil {
			earlier()
		}
		changes := end(context.Background())
		if err := c.DB.Write(func(tx *store.Tx) error { return tx.SetRunChanges(runID, changes) }); err != nil {
			slog.Error("record what an edit changed", "run", runID, "error", err)
		}
		c.Bus.Changed(c.project.Root, api.TopicRuns, api.TopicUndo, api.TopicBoard)
	}
	c.unasked.mu.Unlock()
	return true, nil
}

// permitLine lets an agent go on to a shell line that the gate will judge.
func (c *conversation) permitLine(id acp.ToolCallId, kind string) bool {
	c.unasked.mu.Lock()
	defer c.unasked.mu.Unlock()
	if acp.ToolKind(kind) != acp.ToolKindExecute || c.unasked.routeLost || !c.unasked.spec.AsksBeforeGatedLines() {
		return false
	}
	c.unasked.lines[id] = true
	return true
}

// toolEnded completes what was permitted for a tool call that has come to its end.
func (c *conversation) toolEnded(id acp.ToolCallId, status acp.ToolCallStatus) {
	if status != acp.ToolCallStatusCompleted && status != acp.ToolCallStatusFailed {
		return
	}
	c.unasked.mu.Lock()
	end := c.unasked.edits[id]
	lost := c.unasked.lines[id] && status == acp.ToolCallStatusCompleted && !c.unasked.spec.ShellWasReached()
	c.unasked.routeLost = c.unasked.routeLost || lost
	delete(c.unasked.edits, id)
	delete(c.unasked.lines, id)
	delete(c.unasked.targets, id)
	c.unasked.mu.Unlock()
	if end != nil {
		end()
	}
	if lost {
		c.transcript.add(api.Message{Kind: api.MessageError, Text: "The last line did not come to the gate, and may have run without it. From here on, each line asks first."})
		c.change(func(r *store.Conversation) { r.ShellGated = false })
	}
}

// endEdits ends the edits of which the agent never reported the end.
func (c *conversation) endEdits() {
	c.unasked.mu.Lock()
	open := slices.Collect(maps.Values(c.unasked.edits))
	clear(c.unasked.edits)
	c.unasked.mu.Unlock()
	for _, end := range open {
		end()
	}
}

// pathsOf gives every path that a request names, wherever its agent puts them.
func pathsOf(call acp.ToolCallUpdate) (paths []string) {
	encoded, _ := json.Marshal(call) // It was decoded a moment ago.
	var decoded any
	_ = json.Unmarshal(encoded, &decoded)
	var collect func(key string, value any)
	collect = func(key string, value any) {
		switch value := value.(type) {
		case string:
			if value != "" && pathKey.MatchString(key) {
				paths = append(paths, value)
			}
		case []any:
			for _, item := range value {
				collect(key, item)
			}
		case map[string]any:
			for key, item := range value {
				collect(key, item)
			}
		}
	}
	collect("", decoded)
	return paths
}

var pathKey = lazyregexp.New(`(?i)(paths?|root|dir)$`)

// steering names what decides how git, Runboard or an agent behaves. Those run outside the sandbox, so an edit there always asks.
var steering = []string{".git", ".agent", ".claude", ".codex", ".gemini", ".opencode", ".mcp.json", "opencode.json", "opencode.jsonc"}

// isOrdinaryFileOf reports whether writing to path changes nothing but a file of tree, wherever its links lead.
func isOrdinaryFileOf(tree, path string) bool {
	// Agents differ in whether they tidy a path before the system resolves it, and in what they make of a leading tilde.
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") || strings.HasPrefix(path, "~") {
		return false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(tree, path)
	}
	root, err := filepath.EvalSymlinks(tree)
	if err != nil {
		return false
	}
	target, _, err := textfile.Resolve(path)
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(root, target)
	if err != nil || !filepath.IsLocal(relative) || relative == "." || hasOtherNames(target) {
		return false
	}
	// A link that is itself one of those names counts too, whatever it leads to.
	named := relative + "/" + strings.TrimPrefix(path, tree)
	return !slices.ContainsFunc(strings.Split(strings.ToLower(filepath.ToSlash(named)), "/"), func(name string) bool { return slices.Contains(steering, name) })
}
