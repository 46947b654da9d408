package policy_test

import (
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/policy"
)

// widthsOf lists a verdict's widths, with = before an exact rule and ~ before a private one.
func widthsOf(verdict api.Verdict) string {
	var all []string
	for _, width := range verdict.Widths {
		text := width.Rule.Pattern
		if width.Rule.Exact {
			text = "=" + text
		}
		if width.Private {
			text = "~" + text
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestAlwaysOffersWidthsWithTheSensibleOneFirst(t *testing.T) {
	scope := project(t)
	for line, want := range map[string]string{
		`git checkout -b x`:     "git checkout -b, git checkout, ~=git checkout -b x",
		`git checkout -- .`:     "~=git checkout -- ., git checkout",
		`gofmt -w a.go b.go`:    "gofmt -w, gofmt, ~=gofmt -w a.go b.go",
		`gofmt -w *.go`:         "gofmt -w, gofmt",
		`npx nyc mocha a.js`:    "npx nyc mocha, ~=npx nyc mocha a.js",
		`npm run build`:         "npm run build, ~=npm run build",
		`rm -rf dist`:           "~=rm -rf dist, rm",
		`sudo apt install jq`:   "~=sudo apt install jq, sudo apt install",
		`python3 /tmp/try.py`:   "~python3 /tmp/try.py, ~=python3 /tmp/try.py",
		`sed -n 1,5p a.txt`:     "=sed -n N,Mp",
		`acme show T-1 | wc -l`: "acme show, acme, ~=acme show T-1, wc, ~=wc -l",
	} {
		got := expect(t, policy.Compile(nil), scope, line, api.OutcomeAsk)
		if widths := widthsOf(got.Verdict); widths != want {
			t.Errorf("%s: got %s, want %s", line, widths, want)
		}
	}
}

func TestAlwaysCoversTheSameWorkAndNoOther(t *testing.T) {
	scope := project(t)
	for _, c := range []struct{ allowed, runs, asks string }{
		{"git checkout -b x", "git checkout -b y", "git checkout -- ."},
		{"git checkout main", "git checkout main", "git checkout main -- ."},
		{"git branch --merged", "git branch --merged main", "git branch -D main"},
		{"git stash", "git stash", "git stash drop"},
		{"git config --get user.name", "git config --get user.email", "git config core.pager x"},
		{"gh auth status", "gh auth status -h x", "gh auth token"},
		{"gh pr view 1", "gh pr view 2", "gh pr merge 2"},
		{"gh pr merge --help", "gh pr merge --help", "gh pr merge 2"},
		{"acme --only=a", "acme --only=b", "other --only=a"},
		{"kubectl -n test get pods", "kubectl -n test get jobs", "kubectl -n test delete pods"},
		{"docker compose logs web", "docker compose logs db", "docker compose exec web id"},
		{"go run ./cmd/a --help", "go run ./cmd/a list", "go run example.com/b@latest"},
		{"npx nyc mocha a.js", "npx nyc mocha b.js", "npx nyc rm -rf sub"},
		{"npx nyc@15 --reporter text npm test", "npx nyc@15 --reporter text npm test -w a", "npx nyc@15 --reporter text npm publish"},
		{"npx vitest run sub/a.test.ts", "npx vitest run sub/b.test.ts", "npx other"},
		{"pnpm --filter a exec tsc --noEmit", "pnpm --filter b exec tsc --noEmit -p x", "pnpm --filter a exec rm x"},
		{"uv run --with rich pytest sub", "uv run --with rich pytest a.txt", "uv run --with rich rm x"},
		{"python3 -m pytest sub", "python3 -m pytest -x", "python3 -c 'print(1)'"},
		{"python3 manage.py test shop", "python3 manage.py test cart", "python3 manage.py flush"},
		{"python3 -c 'print(1)'", "python3 -c 'print(1)'", "python3 -c 'print(2)'"},
		{"bash build.sh", "bash build.sh fast", "bash other.sh"},
		{"xargs gofmt -l", "xargs gofmt -l -s", "xargs rm"},
		// Tools that nobody has heard of.
		{"acme a.txt", "acme b.txt", "other a.txt"},
		{"acme sub", "acme a.txt", "other sub"},
		{"acme show first", "acme show second", "acme delete first"},
		{"acme bucket list x", "acme bucket list y", "acme bucket delete x"},
		{"acme bucket delete x", "acme bucket delete x", "acme bucket delete y"},
		{"acme run unit", "acme run unit -v", "acme run deploy"},
		{"acme git status", "acme git status -s", "acme git push"},
		{"acme --quiet node a.js", "acme --quiet node a.js 1", "acme --quiet node -e 1"},
		{"acme with v20 -- npm test", "acme with v20 -- npm test", "acme with v20 -- npm publish"},
		{"acme -e 'print 1'", "acme -e 'print 1'", "acme -e 'print 2'"},
		{"acme", "acme", "acme destroy"},
		{"./tool check a", "./tool check b", "./tool deploy"},
	} {
		set := policy.Compile(policy.Compile(nil).Decide(c.allowed, scope).Offer)
		expect(t, set, scope, c.allowed, api.OutcomeRun)
		expect(t, set, scope, c.runs, api.OutcomeRun)
		expect(t, set, scope, c.asks, api.OutcomeAsk)
	}
}

func TestNoRuleIsOfferedWhenTheInputDecidesWhatHappens(t *testing.T) {
	scope := project(t)
	for _, line := range (lines{
		"python3 - <<'EOF'\nprint(1)\nEOF", "node <<< 1", "uv run python -u <<< 1", "psql shop <<< 'select 1'", "ls | xargs rm", "npx nyc",
	}) {
		if got := expect(t, policy.Compile(rules("ls")), scope, line, api.OutcomeAsk); len(got.Offer)+len(got.Widths) > 0 {
			t.Errorf("%q: offered %s", line, widthsOf(got.Verdict))
		}
	}
}

func TestPackageRunnersAreLaunchers(t *testing.T) {
	scope := project(t)
	set := policy.Compile(rules("npx, npx nyc, npx tsc, uv run, uv run pytest, npm, pnpm exec vitest, node_modules/.bin/nyc, !touch"))
	for want, all := range map[api.Outcome]lines{
		api.OutcomeRun: {"npx tsc -b", "uv run pytest -x", "uv run --help", "npm install x", "npm run exec", "pnpm -r exec vitest"},
		api.OutcomeAsk: {"npx other", "npx nyc id", "uv run id", "npm exec id", "npm -w a exec -- id", "node_modules/.bin/nyc id"},
		api.OutcomeDeny: {
			"npx touch x", "npx -p a touch x", "npx -c 'touch x'", "uv run --with a touch x", "uv tool run touch", "pnpm exec -c 'ls; touch x'",
			"yarn workspace a exec touch x", "npx cross-env A=1 touch x", "npx concurrently ls 'touch x'", "bundle exec touch x",
		},
	} {
		for _, line := range all {
			expect(t, set, scope, line, want)
		}
	}
}
