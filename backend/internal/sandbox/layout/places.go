package layout

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// secretPlaces hold keys, tokens, profiles and histories. Registry sign-ins,
// which the owner can offer to a run, are listed in package signin.
var secretPlaces = slices.Concat(
	// Keys and password stores.
	under("~", ".ssh .gnupg .pki .password-store .1password .age .minisign .sigstore .Xauthority .ICEauthority .android/adbkey"),
	under("$XDG_DATA_HOME", "keyrings kwalletd pki python_keyring gopass"),
	under("$XDG_CONFIG_HOME", "op 1Password Bitwarden keepassxc sops age gopass"),
	strings.Fields("$GNUPGHOME $PASSWORD_STORE_DIR $XAUTHORITY $SSH_AUTH_SOCK $SOPS_AGE_KEY_FILE"),
	// Code hosts, clouds and databases.
	under("~", `.git-credentials .git-credential-cache .aws .azure .kube .docker .oci .boto .s3cfg .gsutil .vault-token .terraformrc
		.terraform.d/credentials.tfrc.json .pulumi/credentials.json .fly/config.yml .netlify .wrangler .railway .doppler .kaggle .databrickscfg
		.sentryclirc .minikube .mc .pgpass .my.cnf .mylogin.cnf .huggingface .authinfo .authinfo.gpg .config/gcloud`),
	under("$XDG_CONFIG_HOME", "gh hub glab-cli git/credentials gcloud doctl hcloud rclone netlify .wrangler configstore stripe containers/auth.json helm/registry"),
	under("$XDG_DATA_HOME", "com.vercel.cli"),
	under("$XDG_CACHE_HOME", "huggingface/token huggingface/stored_tokens git/credential"),
	strings.Fields(`$GH_CONFIG_DIR $DOCKER_CONFIG $KUBECONFIG $CLOUDSDK_CONFIG $AZURE_CONFIG_DIR $AWS_SHARED_CREDENTIALS_FILE
		$AWS_WEB_IDENTITY_TOKEN_FILE $GOOGLE_APPLICATION_CREDENTIALS $HF_HOME/token`),
	// Agents and editors.
	under("~", ".claude .claude.json .claude.json.backup .codex .gemini .copilot .cursor .continue .codeium .qwen .aider.conf.yml .env"),
	under("$XDG_CONFIG_HOME", "Claude claude opencode github-copilot goose crush Code VSCodium Cursor Windsurf JetBrains"),
	under("$XDG_DATA_HOME", "opencode amp runboard"),
	strings.Fields("$CLAUDE_CONFIG_DIR $CODEX_HOME"),
	// Browsers, mail and chat. Snap and Flatpak keep their apps' profiles in folders of their own.
	under("~", ".mozilla .thunderbird .librewolf .zen .var/app snap/firefox snap/chromium snap/brave snap/thunderbird"),
	under("$XDG_CONFIG_HOME", "google-chrome google-chrome-beta google-chrome-unstable chromium BraveSoftware microsoft-edge vivaldi opera mozilla Slack discord Signal"),
	under("$XDG_CACHE_HOME", "mozilla thunderbird google-chrome chromium BraveSoftware microsoft-edge claude-cli-nodejs"),
	// What was typed at a prompt often includes a token.
	under("~", ".bash_history .zsh_history .python_history .node_repl_history .psql_history .mysql_history"),
	under("$XDG_DATA_HOME", "fish/fish_history atuin"),
	// The desktop's sockets, and WSL's doors to Windows.
	strings.Fields("$XDG_RUNTIME_DIR /mnt/wsl /mnt/wslg"),
)

var macSecretPlaces = slices.Concat(
	under("~/Library", "Keychains Cookies Safari Mail Messages Containers Caches/Google Caches/Firefox"),
	under("~/Library/Application Support", "Google Chromium Firefox BraveSoftware Arc Code Cursor Claude Slack 1Password com.vercel.cli runboard"),
	[]string{"~/Library/Group Containers", "~/Library/Application Support/Microsoft Edge", "/Library/Keychains"},
)

func under(folder, names string) (paths []string) {
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, folder+"/"+name)
	}
	return paths
}

// Secrets hides the owner's credentials that exist at this moment.
func Secrets(env Env) (rules []Rule) {
	places := secretPlaces
	if runtime.GOOS == "darwin" {
		places = slices.Concat(places, macSecretPlaces)
	}
	home, uid := Real(env.Get("HOME")), strconv.Itoa(os.Getuid())
	for _, place := range places {
		rules = append(rules, Existing(Hidden, env.Expand(place))...)
	}
	// A variable that is switched off with /dev/null, or that names a whole shared folder, hides nothing.
	rules = slices.DeleteFunc(rules, func(rule Rule) bool {
		return Within(rule.Path, home) || Within("/dev", rule.Path) || rule.Path == "/tmp"
	})
	rules = append(rules, Existing(Hidden, "/tmp/krb5cc_"+uid)...)
	// A run can start an X server or a tmux of its own, and never meets the owner's.
	return append(rules, Existing(Private, "/tmp/.X11-unix", "/tmp/.ICE-unix", "/tmp/tmux-"+uid)...)
}

// caches are the folders that tools write to as they work. Each lies where its
// variable says, or else at its usual place. One that is missing is made only if
// one of its programs is installed, which would make it on first use anyway.
var caches = []struct{ variable, usual, onMac, programs string }{
	{"XDG_CACHE_HOME", "~/.cache", "", "sh"},
	{"GOCACHE", "$XDG_CACHE_HOME/go-build", "~/Library/Caches/go-build", "go"},
	{"GOPATH", "~/go", "", "go"},
	{"GOMODCACHE", "", "", "go"},
	{"npm_config_cache", "~/.npm", "", "npm"},
	{"NPM_CONFIG_CACHE", "", "", "npm"},
	{"PNPM_HOME", "$XDG_DATA_HOME/pnpm", "~/Library/pnpm", "pnpm"},
	{"YARN_GLOBAL_FOLDER", "~/.yarn/berry", "", "yarn"},
	{"YARN_CACHE_FOLDER", "", "~/Library/Caches/Yarn", "yarn"},
	{"BUN_INSTALL_CACHE_DIR", "~/.bun/install/cache", "", "bun"},
	{"DENO_DIR", "", "~/Library/Caches/deno", "deno"},
	{"CARGO_HOME", "~/.cargo", "", "cargo"},
	{"CARGO_TARGET_DIR", "", "", "cargo"},
	{"RUSTUP_HOME", "~/.rustup", "", "rustup"},
	{"PIP_CACHE_DIR", "", "~/Library/Caches/pip", "pip pip3"},
	{"UV_CACHE_DIR", "", "", "uv"},
	{"UV_PYTHON_INSTALL_DIR", "$XDG_DATA_HOME/uv/python", "", "uv"},
	{"POETRY_CACHE_DIR", "", "~/Library/Caches/pypoetry", "poetry"},
	{"GRADLE_USER_HOME", "~/.gradle", "", "gradle java"},
	{"", "~/.m2", "", "mvn java"},
	{"", "~/.ivy2", "", "sbt"},
	{"", "~/.sbt", "", "sbt"},
	{"NUGET_PACKAGES", "~/.nuget", "", "dotnet"},
	{"", "~/.dotnet", "", "dotnet"},
	{"BUNDLE_USER_HOME", "~/.bundle", "", "bundle"},
	{"", "~/.gem", "", ""},
	{"", "$XDG_DATA_HOME/gem", "", "gem"},
	{"PUB_CACHE", "~/.pub-cache", "", "dart flutter"},
	{"HEX_HOME", "~/.hex", "", "mix"},
	{"STACK_ROOT", "~/.stack", "", "stack"},
	{"CCACHE_DIR", "", "~/Library/Caches/ccache", "ccache"},
	{"", "~/.ccache", "", ""},
}

// Caches gives a rule for each tool cache, and makes the missing ones of installed tools.
func Caches(env Env) (rules []Rule) {
	// What "go env -w" stored counts unless the environment says otherwise.
	stored, _ := os.ReadFile(cmp.Or(env.Expand("$GOENV"), env.Expand("$XDG_CONFIG_HOME/go/env")))
	env = slices.Concat(strings.Split(string(stored), "\n"), env)
	home := Real(env.Get("HOME"))
	for _, cache := range caches {
		if runtime.GOOS == "darwin" {
			cache.usual = cmp.Or(cache.onMac, cache.usual)
		}
		path, _, _ := strings.Cut(env.Expand("$"+cache.variable), string(filepath.ListSeparator))
		path = cmp.Or(path, env.Expand(cache.usual))
		installed := func(program string) bool { return env.Find(program) != "" }
		if path != "" && Real(path) == "" && slices.ContainsFunc(strings.Fields(cache.programs), installed) {
			_ = os.MkdirAll(path, 0o700) // Where the owner cannot make it, their tool could not either.
		}
		path = Real(path)
		if path != "" && !Within(path, home) {
			rules = append(rules, Rule{Kind: Cache, Path: path, Variable: cache.variable})
		}
	}
	return rules
}
