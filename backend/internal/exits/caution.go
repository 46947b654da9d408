package exits

import (
	"slices"
	"strings"
)

// printCredentials lists, by program, the words with which it shows a credential.
var printCredentials = map[string][]string{
	"glab":    list("--show-token token"),
	"aws":     list("export-credentials get-login-password get-session-token get-token get-secret-value assume-role --with-decryption"),
	"gcloud":  list("print-access-token print-identity-token config-helper"),
	"az":      list("get-access-token"),
	"kubectl": list("--raw secret secrets token"),
	"heroku":  list("auth:token"),
	"fly":     list("token"),
	"flyctl":  list("token"),
	"npm":     list("token"),
}

// Caution says why a command does more than a rule for its first words lets the owner expect, so
// that only a rule for the very command should let it out. It gives "" for an ordinary command.
// argv begins with the program's base name, and the reason continues a sentence that begins with the command.
func Caution(argv []string) string {
	name, args := argv[0], argv[1:]
	shows := slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(printCredentials[name], arg) })
	switch {
	case shows, name == "gh" && ghPrintsToken(args):
		return "could print a credential"
	case name == "gh" && namesAnotherHost(args):
		return "names a host of its own"
	case name == "git" && Needed(argv):
		return gitCaution(args)
	}
	return ""
}

// namesAnotherHost reports whether gh is sent to a host other than GitHub, by --hostname, a URL or HOST/OWNER/REPO.
func namesAnotherHost(args []string) bool {
	for i, arg := range args {
		before := ""
		if i > 0 {
			before = args[i-1]
		}
		repository, isRepository := strings.CutPrefix(arg, "--repo=")
		if strings.HasPrefix(arg, "-R") {
			repository, isRepository = strings.TrimPrefix(arg[2:], "="), true
		}
		isRepository = isRepository || before == "-R" || before == "--repo" || args[0] == "repo" && !strings.HasPrefix(before, "-") && !strings.HasPrefix(arg, "-")
		isURL := (strings.HasPrefix(arg, "http://") || strings.HasPrefix(arg, "https://")) && !strings.ContainsAny(arg, " \n")
		onGitHub := strings.HasPrefix(strings.TrimPrefix(repository, "https://"), "github.com/")
		if strings.HasPrefix(arg, "--hostname") || (isURL || isRepository && (strings.Count(repository, "/") > 1 || isAddress(repository))) && !onGitHub {
			return true
		}
	}
	return false
}

// gitPrograms are the options of git's remote commands that name a program to run, or settings that can.
var gitPrograms = list("--upload-pack --receive-pack --exec --config --template --strategy")

func gitCaution(args []string) string {
	subcommand, rest := subcommandOf("git", args)
	if _, plain := GitFolders(append([]string{"git"}, args...)); slices.ContainsFunc(plain[1:len(plain)-len(rest)-1], func(arg string) bool { return arg != "--no-pager" }) {
		return "gives git settings of its own"
	}
	for _, arg := range rest {
		option, _, _ := strings.Cut(arg, "=")
		// Git takes any abbreviation of a long option.
		isLong := len(option) > 2 && strings.HasPrefix(option, "--")
		isShort := !isLong && strings.HasPrefix(option, "-") && subcommand == "clone" && strings.ContainsAny(option, "uc")
		if isShort || isLong && slices.ContainsFunc(gitPrograms, func(known string) bool { return strings.HasPrefix(known, option) }) {
			return "tells git to run another program"
		}
	}
	if subcommand == "remote" && len(rest) > 0 {
		rest = rest[1:]
	}
	// The first operand is the remote. An option's value may come before it, so the later ones are looked at too.
	first := slices.IndexFunc(rest, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	for i, arg := range rest {
		arg = strings.TrimPrefix(arg, "--repo=")
		host, _, hasColon := strings.Cut(arg, ":")
		isPath := strings.HasPrefix(arg, "/") || strings.HasPrefix(arg, ".") || strings.HasPrefix(arg, "~")
		if isAddress(arg) || isPath && subcommand != "submodule" || i == first && strings.ContainsAny(arg, ":/") && subcommand != "submodule" ||
			hasColon && strings.Contains(host, ".") && i > 0 && !followsRemote(rest[:i]) {
			return "names an address, and not one of the repository's remotes"
		}
	}
	return ""
}

// followsRemote reports whether the words hold an operand that cannot be an option's value.
func followsRemote(before []string) bool {
	for i, arg := range before {
		if !strings.HasPrefix(arg, "-") && (i == 0 || !strings.HasPrefix(before[i-1], "-")) {
			return true
		}
	}
	return false
}
