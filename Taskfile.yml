version: "3"

run: once

vars:
  # The tags of build/programs, so that what it compiled serves again.
  DESKTOP_TAGS: desktop,production,webkit2_41{{if eq OS "linux"}},netgo,osusergo{{end}}
  # Not ./..., which would walk into node_modules.
  GO_PACKAGES: ./app/... ./backend/... ./build/emptywindow ./build/icons ./build/tsgen ./frontend

# Scripts are started through sh, since Windows cannot start one by itself.
tasks:
  default:
    silent: true
    cmd: sh build/tool task --list

  run:
    desc: Build the app and open its window (build/task run -- DIR)
    cmd: sh build/run {{.CLI_ARGS}}

  dev:
    desc: Open the window with hot reload, on scratch data and port 8766
    deps: [system:build, npm:frontend]
    dir: app
    env:
      RUNBOARD_HOME: "{{.ROOT_DIR}}/build/.cache/dev-data"
    cmd: sh ../build/tool wails dev -m -nosyncgomod -s -skipbindings -appargs "--listen 127.0.0.1:8766"

  build:
    desc: Build runboard and runboard-desktop into build/bin
    cmd: sh build/programs all

  build:cli:
    desc: Build runboard alone, which needs neither cgo nor WebKit
    cmd: sh build/programs cli

  generate:
    desc: Generate the TypeScript types from the Go API
    cmd: go run ./build/tsgen backend/api > frontend/src/api/types.gen.ts

  test:
    desc: Run every check that CI runs
    cmds:
      - task: system:test
      - task: build
      - task: lint
      - task: test:compat
      - task: test:frontend
      - task: test:go
      - task: test:browser
      - task: test:window
      - task: cross

  lint:
    desc: Run the linters, the type checker and the check for drift in generated types
    deps: [system:build, npm:frontend]
    cmds:
      - go run ./build/tsgen backend/api | diff -u frontend/src/api/types.gen.ts - || { echo "The types have drifted. Run build/task generate."; exit 1; }
      - sh build/tool golangci-lint run {{.GO_PACKAGES}}
      - sh build/tool actionlint .github/workflows/test.yml
      - npm --prefix frontend run --silent lint
      - npm --prefix frontend run --silent typecheck

  test:go:
    desc: Run the Go tests with the race detector
    deps: [system:test, npm:frontend, npm:backlog, npm:conformance]
    env:
      CGO_LDFLAGS: '{{if eq OS "darwin"}}-framework UniformTypeIdentifiers{{end}}'
    cmd: >-
      RUNBOARD_NODE22="$(sh build/node22)" go test -race
      -vet=off -parallel 4 -timeout 30m -tags {{.DESKTOP_TAGS}} {{.GO_PACKAGES}} {{.CLI_ARGS}}

  test:compat:
    desc: Compare the exported Go names and the operations with those of each release
    deps: [page]
    dir: build/compat
    cmds:
      - go test .
      - go run . check ../..

  release:record:
    desc: Record what this version offers and stores, for later ones to be tested against (VERSION=1.2.3)
    deps: [page]
    requires: { vars: [VERSION] }
    preconditions:
      - sh: grep -qF 'Version = "{{.VERSION}}"' backend/api/op.go
        msg: Set api.Version to {{.VERSION}} first.
      - sh: test ! -e app/story/testdata/released/{{.VERSION}}
        msg: "{{.VERSION}} is recorded already, and a release's record never changes."
    cmds:
      - go -C build/compat run . record ../.. {{.VERSION}}
      - RUNBOARD_RELEASE=1 go test ./app/story -count=1 -run 'TestWriteReleaseFixture|TestReleasedToolsKeepTheirArguments'

  test:frontend:
    desc: Run Vitest
    deps: [npm:frontend]
    cmd: npm --prefix frontend test --silent

  test:browser:
    desc: Run Playwright in Chromium against the real backend
    deps: [system:test, build:cli]
    cmd: npm --prefix frontend run --silent e2e -- {{.CLI_ARGS}}

  test:window:
    desc: Play the main story in the real window, under Xvfb
    platforms: [linux]
    deps: [system:test, build]
    cmd: { task: window, vars: { TESTS: story.window.ts } }

  test:inside:
    desc: Run Vitest and the backend's Go tests inside Runboard's own sandbox
    platforms: [linux]
    deps: [system:test, build:cli, npm:backlog]
    cmd: build/test-inside {{.CLI_ARGS}}

  test:agents:
    desc: Drive the real agent programs against a mock model
    platforms: [linux]
    deps: [system:test, npm:frontend]
    vars:
      NODE:
        sh: build/node22
    preconditions:
      - sh: test -n "{{.NODE}}"
        msg: The agents need Node.js 22 or later.
    cmd: |
      export PATH="{{dir .NODE}}:$PATH"
      test -d build/agents/node_modules || npm --prefix build/agents install --no-save --no-audit --no-fund
      go test -count=1 -timeout 30m -v -tags agents ./app/realagents/...

  bench:
    desc: Measure the app beside its baselines (PEERS=1 adds two other exec servers and two other sandboxes)
    platforms: [linux]
    deps: [system:test, build]
    env:
      RUNBOARD_PEERS: "{{if .PEERS}}{{.ROOT_DIR}}/build/peers/node_modules{{end}}"
    cmds:
      - test -z "$RUNBOARD_PEERS" || sh build/system-packages peers
      # Without scripts, since one of them reports each install to its makers.
      - test -z "$RUNBOARD_PEERS" || test -d "$RUNBOARD_PEERS" || npm --prefix build/peers install --no-save --ignore-scripts --no-audit --no-fund
      - go test ./app/bench -run none -bench . -benchtime 1x -timeout 30m | grep --line-buffered -vE '^(goos|goarch|pkg|cpu|Benchmark.*ns/op)'
      - task: bench:window
    set: [pipefail]

  bench:window:
    desc: Measure the real window alone
    platforms: [linux]
    deps: [system:test, build]
    cmds:
      - go build -tags {{.DESKTOP_TAGS}} -ldflags "-s -w" -o build/.cache/empty-window ./build/emptywindow
      - { task: window, vars: { TESTS: bench.window.ts } }

  soak:
    desc: Run 50 clients and 20,000 calls against the app, with 100 crashes
    platforms: [linux]
    cmd: RUNBOARD_SOAK=full go test ./app/soak -count=1 -timeout 60m -v

  screenshot:
    desc: Take the manual's pictures in the real window
    platforms: [linux]
    deps: [system:test, build]
    cmd: { task: window, vars: { TESTS: screenshot.window.ts } }

  package:
    desc: Make a .deb, a tarball and the macOS and Windows programs in build/dist
    platforms: [linux]
    deps: [build]
    cmd: build/package/linux

  package:macos:
    desc: Make Runboard.app in build/dist, on a Mac
    platforms: [darwin]
    deps: [build]
    cmd: build/package/macos

  cross:
    desc: Check that the Windows and macOS code compiles, with its tests
    deps: [page]
    cmds:
      - GOOS=windows go build -tags desktop,production -o build/.cache/cross/ ./app ./app/cmd/runboard
      - GOOS=darwin GOARCH=arm64 go build -o build/.cache/cross/runboard-darwin ./app/cmd/runboard
      - GOOS=windows go vet -tags desktop,production {{.GO_PACKAGES}}
      # Without the window's tags, since its macOS code compiles only on a Mac.
      - GOOS=darwin GOARCH=arm64 go vet {{.GO_PACKAGES}}

  window:
    internal: true
    run: when_changed
    dir: frontend
    cmd: RUNBOARD_WINDOW_TESTS={{.TESTS}} xvfb-run -a -s "-screen 0 1600x1000x24" npx playwright test --config e2e/window/playwright.config.ts

  page:
    internal: true
    deps: [npm:frontend]
    cmd: sh build/programs page

  npm:frontend:
    internal: true
    cmd: sh build/npm-packages frontend

  npm:backlog:
    internal: true
    cmd: sh build/npm-packages backend/board/testdata/backlog

  npm:conformance:
    internal: true
    cmd: sh build/npm-packages build/conformance

  system:build:
    internal: true
    platforms: [linux, darwin]
    cmd: build/system-packages build

  system:test:
    internal: true
    platforms: [linux, darwin]
    cmd: build/system-packages test
