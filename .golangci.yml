version: "2"
run:
  build-tags: [desktop, production, webkit2_41, netgo, osusergo]
  timeout: 20m
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nolintlint, revive, unconvert]
  settings:
    staticcheck:
      # Errors are sentences that people and models read, so ST1005 is off.
      checks: [all, -ST1005, -QF1008]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
          arguments: [[], [], [{ skip-package-name-checks: true }]]
        - name: unused-parameter
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # The linter does not see that a generic function uses an embedded type through an interface.
      - { linters: [unused], path: "^backend/(core|internal/released)/", text: '(type|field) front |field inner |\.slot ' }
      # Servers of the older protocol revisions still announce changes on that stream.
      - { linters: [staticcheck], text: "SA1019: transport.WithContinuousListening" }
formatters:
  enable: [gofmt]
