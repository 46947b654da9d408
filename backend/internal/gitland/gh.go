package gitland

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/proc"
)

// PullRequest is what gh says of one.
type PullRequest struct {
	// State is OPEN, CLOSED or MERGED.
	State       string `json:"state"`
	MergeCommit struct {
		ID string `json:"oid"`
	} `json:"mergeCommit"`
	// Checks mixes GitHub's two kinds: a check run has a conclusion once it has ended, and a commit status has a state.
	Checks []struct {
		Conclusion string `json:"conclusion"`
		State      string `json:"state"`
	} `json:"statusCheckRollup"`
}

// CI sums the checks up. One failure outweighs those that still run.
func (p PullRequest) CI() api.CIState {
	sum := api.CINone
	for _, check := range p.Checks {
		switch cmp.Or(check.Conclusion, check.State) {
		case "SUCCESS", "NEUTRAL", "SKIPPED":
			if sum == api.CINone {
				sum = api.CIPassed
			}
		case "", "PENDING", "EXPECTED":
			sum = api.CIRunning
		default:
			return api.CIFailed
		}
	}
	return sum
}

// OpenPullRequest gives the address of the open pull request of a card's branch. It makes one if there is none.
func (r Repository) OpenPullRequest(ctx context.Context, tree api.Worktree, title, body string) (url string, err error) {
	branches := []string{"--head=" + tree.Branch, "--base=" + tree.Base}
	listed, err := r.gh(ctx, "", slices.Concat([]string{"pr", "list", "--state=open", "--json=url,isCrossRepository"}, branches)...)
	if err != nil {
		return "", err
	}
	var open []struct {
		URL      string `json:"url"`
		FromFork bool   `json:"isCrossRepository"`
	}
	if err := api.Unmarshal([]byte(listed), &open); err != nil {
		return "", api.Errorf(api.CodeRefused, "The answer of gh pr list could not be read: %w.", err)
	}
	for _, request := range open {
		if !request.FromFork { // Anybody's fork may have a branch of the same name.
			return request.URL, nil
		}
	}
	created, err := r.gh(ctx, body, slices.Concat([]string{"pr", "create", "--title=" + title, "--body-file=-"}, branches)...)
	url = created[strings.LastIndexByte(created, '\n')+1:]
	if err == nil && !strings.HasPrefix(url, "http") {
		return "", api.Errorf(api.CodeRefused, "gh pr create did not print the pull request's address.")
	}
	return url, err
}

// ViewPullRequest asks how one stands.
func (r Repository) ViewPullRequest(ctx context.Context, url string) (request PullRequest, err error) {
	output, err := r.gh(ctx, "", "pr", "view", url, "--json=state,mergeCommit,statusCheckRollup")
	if err == nil {
		err = api.Unmarshal([]byte(output), &request)
	}
	return request, err
}

// gh runs the owner's, with their own sign-in.
func (r Repository) gh(ctx context.Context, input string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	process, err := r.Supervisor.Start(proc.Spec{
		Label: "gh", Argv: slices.Concat([]string{"gh"}, args), Dir: r.Root, Stdout: &stdout, Stderr: &stderr, Stdin: true,
		Env: slices.Concat(r.Env, []string{"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY=", "CLICOLOR_FORCE=0"}),
	})
	if err != nil {
		return "", api.Errorf(api.CodeUnavailable, "A pull request needs GitHub's gh, which could not be started: %w.", err)
	}
	go func() {
		// If gh stops reading early, its exit code says why.
		_, _ = io.WriteString(process.Stdin, input)
		_ = process.Stdin.Close()
	}()
	defer context.AfterFunc(ctx, func() { process.Stop() })()
	<-process.Done()
	if process.ExitCode() != 0 {
		return "", cmp.Or(ctx.Err(), api.Errorf(api.CodeRefused, "gh %s %s failed: %.2000s", args[0], args[1], strings.TrimSpace(stderr.String())))
	}
	return strings.TrimSpace(stdout.String()), nil
}
