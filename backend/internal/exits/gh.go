package exits

import (
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

var (
	// readsEnvironment finds the two ways in which a jq filter reads variables, where a token may be. A field named env is neither.
	readsEnvironment = lazyregexp.New(`\$ENV\b|(^|[^.\w]|\.\.)env\b`)
	graphQLWrite     = lazyregexp.New(`\b(mutation|subscription)\b`)
	// joinedFilter matches short options that end in -q, with the filter attached or following.
	joinedFilter = lazyregexp.New(`(?s)^-[a-pr-zA-Z]*q=?(.*)$`)
)

// ghPrintsToken reports whether a call of gh could show the owner's token.
func ghPrintsToken(args []string) bool {
	if slices.Contains(args, "auth") && slices.ContainsFunc(args, func(arg string) bool {
		isShort := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return arg == "token" || arg == "git-credential" || strings.HasPrefix(arg, "--show-token") || isShort && strings.Contains(arg, "t")
	}) {
		return true
	}
	for i, arg := range args {
		filter, isFilter := strings.CutPrefix(arg, "--jq")
		if short := joinedFilter.FindStringSubmatch(arg); short != nil {
			filter, isFilter = short[1], true
		}
		if isFilter && filter == "" && i+1 < len(args) {
			filter = args[i+1]
		}
		if arg == "oauth_token" || isFilter && readsEnvironment.MatchString(filter) {
			return true
		}
	}
	return false
}

// ReadsAPI reports whether argv is a call of `gh api` that only reads from GitHub: a GET, or a GraphQL
// query. unknown tells which words are not known yet. An option that is not listed here makes it no read.
func ReadsAPI(argv []string, unknown func(index int) bool) bool {
	if len(argv) < 3 || argv[1] != "api" || ghPrintsToken(argv[1:]) {
		return false
	}
	var endpoints, fields []string
	method := ""
	for i := 2; i < len(argv); i++ {
		if !strings.HasPrefix(argv[i], "-") {
			endpoints = append(endpoints, argv[i])
			continue
		}
		option, value, attached := strings.Cut(argv[i], "=")
		if slices.Contains([]string{"--paginate", "--slurp", "--silent", "-i", "--include"}, argv[i]) {
			continue
		}
		if !attached {
			i++
			if i == len(argv) {
				return false
			}
			value = argv[i]
		}
		if unknown(i) {
			return false
		}
		switch option {
		case "-X", "--method":
			method = strings.ToUpper(value)
		case "-f", "--raw-field", "-F", "--field":
			fields = append(fields, value)
		case "-H", "--header":
			name, _, _ := strings.Cut(strings.ToLower(value), ":")
			if name != "accept" && name != "x-github-api-version" {
				return false
			}
		case "-q", "--jq", "-t", "--template", "--cache":
		default:
			return false
		}
	}
	// A whole address could lead to another host, and a value that begins with @ sends a file.
	sendsFile := slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(field, "=@") })
	if len(endpoints) != 1 || strings.Contains(endpoints[0], "://") || sendsFile {
		return false
	}
	if endpoints[0] == "graphql" {
		return (method == "" || method == "POST") && !slices.ContainsFunc(fields, graphQLWrite.MatchString)
	}
	// Fields turn a call into a POST unless it says otherwise.
	return method == "GET" || method == "" && len(fields) == 0
}
