package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func declare(t *testing.T, operations string) *declarations {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "api.go", `package api
		var (`+operations+`)
		type Topic string
		const noTopic Topic = ""
		const TopicRuns Topic = "runs"
		const TopicBoard Topic = "board"`, 0)
	if err != nil {
		t.Fatal(err)
	}
	found := newDeclarations()
	found.collect(file)
	return found
}

func TestTheTableHoldsEachQuerysTopics(t *testing.T) {
	found := declare(t, `
		A = query[None, None]("open", TopicRuns, TopicBoard)
		B = ownerQuery[None, None]("private", TopicBoard)
		C = query[None, None]("still", noTopic)
		D = command[None, None]("write")`)
	table, err := found.renderQueries()
	if err != nil {
		t.Fatal(err)
	}
	output := found.render() + table
	for _, want := range []string{
		`export type Topic = "runs" | "board";`,
		"QueryOp =\n  | \"open\"\n  | \"private\"\n  | \"still\";",
		"{\n  \"open\": [\"runs\", \"board\"],\n  \"private\": [\"board\"],\n};",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %s:\n%s", want, output)
		}
	}
}

func TestAQueryWithUnclearTopicsIsRefused(t *testing.T) {
	for _, topics := range []string{``, `"rnus"`, `TopicOther`, `noTopic, TopicRuns`} {
		_, err := declare(t, `A = query[None, None]("things.list", `+topics+`)`).renderQueries()
		if err == nil || !strings.Contains(err.Error(), "things.list") {
			t.Errorf("the topics (%s) gave %v, want an error that names the query", topics, err)
		}
	}
}

// A topic that nothing publishes leaves its queries stale, and one that no query names is announced to nobody.
func TestEveryTopicIsPublishedAndOutdatesAQuery(t *testing.T) {
	found := newDeclarations()
	eachSourceFile(t, "../../backend/api", found.collect)
	if len(found.topics) == 0 {
		t.Fatal("found no topics")
	}
	var named []string
	for _, q := range found.queries {
		topics, err := found.topicsOf(q)
		if err != nil {
			t.Fatal(err)
		}
		named = append(named, topics...)
	}

	// Code that publishes a topic passes it on or puts it in an event. Code that listens compares it.
	published := map[string]bool{}
	note := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			for _, argument := range node.Args {
				published[types.ExprString(argument)] = true
			}
		case *ast.KeyValueExpr:
			published[types.ExprString(node.Value)] = true
		}
		return true
	}
	for _, dir := range []string{"../../backend", "../../app/host"} {
		eachSourceFile(t, dir, func(file *ast.File) { ast.Inspect(file, note) })
	}

	for name, value := range found.topics {
		if !published["api."+name] {
			t.Errorf("nothing publishes %s", name)
		}
		if !slices.Contains(named, value) {
			t.Errorf("no query names %s", name)
		}
	}
}

func eachSourceFile(t *testing.T, dir string, visit func(*ast.File)) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
