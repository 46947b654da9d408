// Package exits knows the commands that cannot work in the sandbox, because they need the owner's
// credentials or daemons.
//
// The table is a convenience and no defence. A command that it misses stays confined and fails, and
// one that it lists still needs a rule or the owner's answer to leave.
package exits

import (
	"maps"
	"slices"
	"strings"
)

var list = strings.Fields

// always lists the programs that need the outside whatever they are asked to do.
var always = list(
	// Forges.
	"gh glab hub tea " +
		// Containers and virtual machines.
		"docker docker-compose podman podman-compose nerdctl buildah skopeo colima limactl vagrant " +
		// Other machines.
		"ssh scp sftp ssh-add ssh-copy-id mosh ansible ansible-playbook " +
		// Clusters and clouds.
		"kubectl oc minikube kind k3d skaffold argocd flux aws gcloud gsutil bq az doctl hcloud flyctl fly heroku railway pulumi " +
		// Vaults, and the owner's own session.
		"op vault doppler systemctl launchctl")

// bySubcommand lists, for the programs that mostly work confined, the subcommands that do not.
var bySubcommand = map[string][]string{
	"git":       list("push fetch pull clone ls-remote send-email remote submodule lfs"),
	"git-lfs":   list("push fetch pull lock unlock locks"),
	"jj":        list("git"),
	"hg":        list("push pull clone incoming outgoing"),
	"npm":       list("publish unpublish deprecate dist-tag owner access token login logout adduser whoami"),
	"pnpm":      list("publish unpublish deprecate login whoami"),
	"yarn":      list("publish npm login"),
	"bun":       list("publish"),
	"deno":      list("publish"),
	"cargo":     list("publish yank owner login"),
	"gem":       list("push yank owner signin"),
	"twine":     list("upload"),
	"uv":        list("publish"),
	"poetry":    list("publish"),
	"hatch":     list("publish"),
	"pdm":       list("publish"),
	"flit":      list("publish"),
	"mvn":       list("deploy"),
	"dotnet":    list("nuget"),
	"helm":      list("install upgrade uninstall delete rollback list ls status history get test push registry"),
	"terraform": terraform,
	"tofu":      terraform,
	"vercel":    list("deploy env ls list logs inspect pull promote rollback whoami --prod"),
	"netlify":   list("deploy status"),
	"wrangler":  list("deploy secret tail whoami"),
	"firebase":  list("deploy"),
}

var terraform = list("plan apply destroy import refresh state output")

// secondWords narrows a subcommand of which only some forms talk to a remote.
var secondWords = map[string][]string{
	"git remote":    list("update prune show"),
	"git submodule": list("update add"),
	"git lfs":       bySubcommand["git-lfs"],
	"jj git":        list("push fetch clone"),
	"dotnet nuget":  list("push delete"),
	"yarn npm":      list("publish login whoami tag"),
}

// valueOptions are the options that take the next word as their value, among those that may precede a subcommand.
var valueOptions = list("-C -c --git-dir --work-tree --namespace --config-env -n --kube-context --kubeconfig " +
	"--filter -F --workspace --prefix --dir --cwd --registry --directory --project -R -f --manifest-path")

// Programs gives every program that may need the outside, with the words of which a call must hold
// one to need it. Any call of a program without words may.
func Programs() map[string][]string { return maps.Clone(programs) }

var programs = func() map[string][]string {
	all := maps.Clone(bySubcommand)
	for _, name := range always {
		all[name] = nil
	}
	// These work confined unless the owner signs them, or changes a setting. A rule can then let them out.
	all["git"] = slices.Concat(all["git"], list("commit tag config"))
	return all
}()

// Caught reports whether the sandbox sees this command start, and so can let it out by itself.
func Caught(argv []string) bool {
	words, known := programs[argv[0]]
	return known && (len(words) == 0 || slices.ContainsFunc(argv[1:], func(arg string) bool { return slices.Contains(words, arg) }))
}

// Needed reports whether a command needs the outside. argv begins with the program's base name.
func Needed(argv []string) bool {
	name, args := argv[0], argv[1:]
	if slices.Contains(always, name) {
		return !onlyDescribesItself(name, args)
	}
	subcommand, rest := subcommandOf(name, args)
	if !slices.Contains(bySubcommand[name], subcommand) && (name != "vercel" || !slices.Contains(args, "--prod")) {
		return false
	}
	if seconds, narrowed := secondWords[name+" "+subcommand]; narrowed {
		second, _ := subcommandOf(name, rest)
		return slices.Contains(seconds, second)
	}
	if name == "git" && subcommand == "clone" {
		return NamesSignedInRemote(rest)
	}
	return !slices.Equal(rest, []string{"--help"})
}

// NamesSignedInRemote reports whether git's arguments name an address, such as one for SSH, that cannot be reached
// from the sandbox. Over HTTPS a public repository comes through the proxy, and a local one needs nothing.
func NamesSignedInRemote(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return isAddress(arg) && !strings.HasPrefix(arg, "http") && !strings.HasPrefix(arg, "file://")
	})
}

// onlyDescribesItself reports whether a call asks for the program's version or for help on a subcommand.
func onlyDescribesItself(name string, args []string) bool {
	if len(args) == 1 && (args[0] == "--version" || args[0] == "--help") {
		return true
	}
	// After a container or a host, --help would belong to the command that is run there.
	return name == "gh" && len(args) > 0 && len(args) <= 3 && args[len(args)-1] == "--help"
}

func subcommandOf(name string, args []string) (subcommand string, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(valueOptions, arg), name == "npm" && arg == "-w", name == "yarn" && arg == "workspace":
			i++
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+"):
			return arg, args[i+1:]
		}
	}
	return "", nil
}

// isAddress reports whether an operand of git is a URL, or user@host:path, and not a remote's name or a refspec.
func isAddress(arg string) bool {
	host, _, hasColon := strings.Cut(arg, ":")
	return !strings.HasPrefix(arg, "-") && hasColon && (strings.Contains(arg, "://") || strings.Contains(arg, "::") || strings.Contains(host, "@"))
}
