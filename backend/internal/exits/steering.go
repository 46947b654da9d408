package exits

import (
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

var steering = lazyregexp.New(`^(GH_(REPO|HOST)|GITLAB_HOST|GIT_(DIR|WORK_TREE|SSH_COMMAND)|DOCKER_(HOST|CONTEXT)|COMPOSE_(FILE|PROJECT_NAME|PROFILES)|` +
	`AWS_(PROFILE|REGION|DEFAULT_REGION|ENDPOINT_URL)|CLOUDSDK_(CORE_PROJECT|ACTIVE_CONFIG_NAME)|KUBECONFIG|HELM_(NAMESPACE|KUBECONTEXT)|` +
	`TF_(WORKSPACE|VAR_\w+)|VAULT_ADDR|NPM_CONFIG_REGISTRY|TWINE_REPOSITORY(_URL)?)=`)

// Steers reports whether an assignment chooses what a tool acts on. Such a variable has to leave
// with its command, and be judged with it: without it, a deployment meant for staging could go to production.
func Steers(assign string) bool { return steering.MatchString(assign) }

// GitFolders splits the -C options off the front of a call of git.
func GitFolders(argv []string) (folders, rest []string) {
	if argv[0] != "git" {
		return nil, argv
	}
	rest = argv[:1:1]
	args := argv[1:]
	for len(args) > 1 && (args[0] == "-C" || args[0] == "--no-pager") {
		if args[0] == "-C" {
			folders, args = append(folders, args[1]), args[2:]
		} else {
			rest, args = append(rest, args[0]), args[1:]
		}
	}
	return folders, append(rest, args...)
}

// WithoutHooks turns git's hooks off for a call that only reads from a remote. A project can keep its hooks
// where a confined run may edit them, and nobody who allows a fetch expects it to run those. A push keeps its checks.
func WithoutHooks(argv []string) []string {
	subcommand, _ := subcommandOf(argv[0], argv[1:])
	if argv[0] != "git" || !slices.Contains(strings.Fields("fetch ls-remote remote"), subcommand) {
		return argv
	}
	return slices.Concat([]string{"git", "-c", "core.hooksPath=/dev/null"}, argv[1:])
}
