package discover

import (
	"slices"
	"testing"
)

func TestInstallActionIsOffered(t *testing.T) {
	const needs = `{"devDependencies": {"vite": "6"}}`
	for want, content := range map[string]files{
		"npm ci":                         {"package.json": needs, "package-lock.json": "{}", "Makefile": "install:\n\tcp app /usr/bin\n"},
		"npm install --no-package-lock":  {"package.json": needs},
		"yarn install --immutable":       {"package.json": needs, "yarn.lock": "", ".yarnrc.yml": ""},
		"pnpm install --frozen-lockfile": {"pnpm-workspace.yaml": "packages: [apps/*]", "pnpm-lock.yaml": "", "apps/a/package.json": needs},
		"uv sync --locked && cd admin && npm ci && cd ../web && bun install --frozen-lockfile": {
			"uv.lock": "", "web/package.json": needs, "web/bun.lock": "", "admin/package.json": needs, "admin/package-lock.json": "{}",
		},
	} {
		for _, change := range []func(string) string{asIs, asOnWindows} {
			found, _ := Actions(project(t, content, change))
			if !slices.Contains(listing(found), "+install = "+want) || !Installs(want) {
				t.Errorf("got %q, want %s", listing(found), want)
			}
		}
	}
}

func TestOnlyAPlainInstallRunsByItself(t *testing.T) {
	for _, line := range []string{"make install", "npm run install", "npm install left-pad", "npm i --global", "npm ci && npm publish", "npm ci; rm x", "npm ci\n--x", "cd web", "yarn deploy", ""} {
		if Installs(line) {
			t.Errorf("%q counts as an install", line)
		}
	}
}
