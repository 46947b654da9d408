package mcpconfig

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// The spellings of each field. Runboard writes the first.
var (
	transportKeys  = []string{"type", "transport", "transportType"}
	urlKeys        = []string{"url", "serverUrl", "httpUrl"}
	envKeys        = []string{"env", "environment"}
	headerKeys     = []string{"headers", "http_headers"}
	helperKeys     = []string{"headersHelper", "http_headers_helper"}
	allowedKeys    = []string{"allowedTools", "includeTools", "enabled_tools", "tools"}
	disallowedKeys = []string{"disallowedTools", "excludeTools", "disabled_tools", "disabledTools"}

	clientIDKeys     = []string{"clientId", "CLIENT_ID", "client_id"}
	clientSecretKeys = []string{"clientSecret", "CLIENT_SECRET", "client_secret"}
	callbackPortKeys = []string{"callbackPort", "callback_port"}
)

var transports = map[string]api.Transport{
	"stdio": api.TransportStdio, "local": api.TransportStdio, "sse": api.TransportSSE,
	"http": api.TransportHTTP, "streamablehttp": api.TransportHTTP, "remote": api.TransportHTTP,
}

// fault is why an entry cannot load. It quotes no value, which might be a token.
type fault struct {
	at    jsonfile.Node
	cause string
}

// fields reads one entry, and keeps the first fault.
type fields struct {
	// layers are the entry and the objects in which some tools nest its fields.
	layers []jsonfile.Node
	fault  *fault
}

func readSpec(node jsonfile.Node, d *dialect) (spec api.ServerSpec, mask bool, bad *fault) {
	if node.Kind() != jsonfile.Object {
		return spec, false, &fault{node, fmt.Sprintf("it must be an object, but is %s", node.Kind())}
	}
	f := &fields{layers: []jsonfile.Node{node.Get("transport"), node.Get("command"), node}}
	spec.Disabled = f.flag("disabled", false) || !f.flag("enabled", true)
	f.command(&spec)
	spec.URL = strings.TrimSpace(cmp.Or(f.text("httpUrl"), f.text("url"), f.text("serverUrl")))
	if spec.Command == "" && spec.URL == "" && spec.Disabled && f.fault == nil {
		return spec, true, nil
	}
	spec.Transport = f.transport(spec, d)
	if spec.Transport == api.TransportStdio {
		spec.URL = ""
		spec.Cwd = f.text("cwd")
		spec.Env, spec.UnsetEnv = f.pairs(envKeys...)
		for _, item := range f.get("env_vars").Items() {
			spec.ForwardEnv = append(spec.ForwardEnv, item.Text()+item.Get("name").Text())
		}
	} else {
		spec.Command, spec.Args = "", nil
		f.remote(&spec)
	}
	spec.EnvFile = f.text("envFile")
	unit := 1.0
	if d.timeoutSeconds {
		unit = 1000
	}
	spec.TimeoutMS = cmp.Or(f.duration("tool_timeout_sec", 1000), f.duration("timeout", unit))
	spec.StartupTimeoutMS = cmp.Or(f.duration("startup_timeout_sec", 1000), f.duration("startup_timeout_ms", 1))
	f.filters(&spec)
	if cause := incomplete(spec); cause != "" {
		if node.Get("settings").Exists() || node.Get("source").Text() == "extension" {
			cause = "servers that a Zed extension provides are unsupported"
		}
		f.fail(node, "%s", cause)
	}
	return spec, false, f.fault
}

// incomplete says what a spec lacks, or why its address cannot be used.
func incomplete(spec api.ServerSpec) string {
	scheme, _, absolute := strings.Cut(strings.ToLower(spec.URL), "://")
	switch {
	case spec.Transport == api.TransportStdio && strings.TrimSpace(spec.Command) == "":
		return `it needs a "command" or a "url"`
	case spec.Transport == api.TransportStdio:
		return ""
	case spec.URL == "":
		return `it needs a "url"`
	case scheme == "http" || scheme == "https" || strings.ContainsAny(scheme, "${"):
		return ""
	case absolute && len(scheme) < 10:
		return scheme + ":// addresses are unsupported; use http:// or https://"
	}
	return "its URL must start with http:// or https://"
}

func (f *fields) command(spec *api.ServerSpec) {
	switch command := f.get("command"); command.Kind() {
	case jsonfile.Array:
		if words := f.list("command"); len(words) > 0 {
			spec.Command, spec.Args = words[0], words[1:]
		}
	case jsonfile.Object:
		spec.Command = f.text("path")
	default:
		spec.Command = f.text("command")
	}
	if args := f.get("args"); args.Kind() == jsonfile.String {
		f.fail(args, `"args" must be a list, with one string for each argument`)
	}
	spec.Args = slices.Concat(spec.Args, f.list("args"))
}

func (f *fields) transport(spec api.ServerSpec, d *dialect) api.Transport {
	for _, key := range transportKeys {
		if node := f.get(key); node.Text() != "" {
			transport, known := transports[strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(node.Text()))]
			if !known {
				f.fail(node, "the transport %.20q is unsupported; use stdio, http or sse", node.Text())
			}
			return transport
		}
	}
	switch {
	case spec.URL == "" || spec.Command != "":
		return api.TransportStdio
	case d.untypedSSE:
		return api.TransportSSE
	}
	return api.TransportHTTP
}

func (f *fields) remote(spec *api.ServerSpec) {
	spec.Headers, _ = f.pairs(headerKeys...)
	variables, _ := f.pairs("env_http_headers")
	for header, variable := range variables {
		put(&spec.Headers, header, "${"+variable+"}")
	}
	if variable := f.text("bearer_token_env_var"); variable != "" {
		put(&spec.Headers, "Authorization", "Bearer ${"+variable+"}")
	}
	spec.HeadersHelper = f.firstText(helperKeys)

	nested := &fields{layers: []jsonfile.Node{f.get("oauth"), f.get("auth")}}
	oauth := api.ServerOAuth{
		ClientID:     nested.firstText(clientIDKeys),
		ClientSecret: nested.firstText(clientSecretKeys),
	}
	oauth.CallbackPort, _ = strconv.Atoi(nested.firstText(callbackPortKeys))
	for _, scopes := range slices.Concat(nested.list("scopes"), nested.list("scope")) {
		oauth.Scopes = append(oauth.Scopes, strings.Fields(scopes)...)
	}
	// Codex keeps the scopes beside "oauth", not in it.
	if oauth.Scopes == nil {
		for _, scope := range f.get("scopes").Items() {
			oauth.Scopes = append(oauth.Scopes, strings.Fields(scope.Text())...)
		}
	}
	if oauth.ClientID != "" || oauth.CallbackPort != 0 || oauth.Scopes != nil {
		spec.OAuth = &oauth
	}
	f.fault = cmp.Or(f.fault, nested.fault)
}

func (f *fields) filters(spec *api.ServerSpec) {
	for _, key := range allowedKeys {
		// Some files describe their tools under "tools"; only a list of names is a filter.
		node := f.get(key)
		if key == "tools" && (node.Kind() != jsonfile.Array ||
			slices.ContainsFunc(node.Items(), func(item jsonfile.Node) bool { return item.Kind() != jsonfile.String })) {
			continue
		}
		switch names := f.list(key); {
		case !present(node) || slices.Contains(names, "*"):
		case spec.AllowedTools == nil:
			spec.AllowedTools = append([]string{}, names...)
		default:
			spec.AllowedTools = slices.DeleteFunc(spec.AllowedTools, func(name string) bool { return !slices.Contains(names, name) })
		}
	}
	for _, key := range disallowedKeys {
		spec.DisallowedTools = append(spec.DisallowedTools, f.list(key)...)
	}
}

func (f *fields) duration(key string, milliseconds float64) int {
	node := f.get(key)
	if !present(node) || node.Kind() == jsonfile.Object {
		return 0
	}
	number, err := strconv.ParseFloat(f.text(key), 64)
	if err != nil || number < 0 || math.IsNaN(number) {
		f.fail(node, "%q must be a number that is not negative", key)
		return 0
	}
	return int(min(number*milliseconds, math.MaxInt32))
}
