// Command tsgen prints the TypeScript form of the api package.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: tsgen API_DIR")
	}
	paths, err := filepath.Glob(filepath.Join(os.Args[1], "*.go"))
	if err != nil {
		log.Fatal(err)
	}
	found := newDeclarations()
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			log.Fatal(err)
		}
		found.collect(file)
	}
	table, err := found.renderQueries()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(found.render(), table)
}

type declarations struct {
	types      []*ast.TypeSpec
	constants  map[string][]string
	operations []string
	queries    []query
	// topics gives the quoted value of each Topic constant by its Go name.
	topics map[string]string
}

func newDeclarations() *declarations {
	return &declarations{constants: map[string][]string{}, topics: map[string]string{}}
}

func (d *declarations) collect(file *ast.File) {
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				if spec.Name.IsExported() && spec.TypeParams == nil {
					spec.Doc = group.Doc
					d.types = append(d.types, spec)
				}
			case *ast.ValueSpec:
				d.collectValue(spec)
			}
		}
	}
}

func (d *declarations) collectValue(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	switch value := spec.Values[0].(type) {
	case *ast.BasicLit:
		kind, ok := spec.Type.(*ast.Ident)
		if !ok || !spec.Names[0].IsExported() {
			return
		}
		d.constants[kind.Name] = append(d.constants[kind.Name], value.Value)
		if kind.Name == "Topic" {
			d.topics[spec.Names[0].Name] = value.Value
		}
	case *ast.CallExpr:
		if op, ok := value.Fun.(*ast.IndexListExpr); ok {
			name := value.Args[0].(*ast.BasicLit).Value
			if types.ExprString(op.X) != "command" {
				d.queries = append(d.queries, query{name: name, topics: value.Args[1:]})
			}
			d.operations = append(d.operations, fmt.Sprintf("%s  %s: { input: %s; output: %s };\n",
				comment(spec.Doc, "  "), name, typeOf(op.Indices[0]), typeOf(op.Indices[1])))
		}
	}
}

func (d *declarations) render() string {
	var out strings.Builder
	out.WriteString("// Generated from backend/api by `build/task generate`. Do not edit.\n")
	for _, spec := range d.types {
		name := typeOf(spec.Name)
		out.WriteString("\n" + comment(spec.Doc, ""))
		object, isStruct := spec.Type.(*ast.StructType)
		switch {
		case isStruct && len(object.Fields.List) == 0:
			fmt.Fprintf(&out, "export type %s = Record<string, never>;\n", name)
		case isStruct:
			fmt.Fprintf(&out, "export interface %s {\n%s}\n", name, fields(object))
		case len(d.constants[name]) > 0:
			fmt.Fprintf(&out, "export type %s = %s;\n", name, strings.Join(d.constants[name], " | "))
		default:
			fmt.Fprintf(&out, "export type %s = %s;\n", name, typeOf(spec.Type))
		}
	}
	fmt.Fprintf(&out, "\nexport interface Operations {\n%s}\n", strings.Join(d.operations, ""))
	return out.String()
}

func fields(object *ast.StructType) string {
	var out strings.Builder
	for _, field := range object.Fields.List {
		if field.Tag == nil {
			log.Fatalf("field %v needs a json tag", field.Names)
		}
		tag, _ := strconv.Unquote(field.Tag.Value)
		name, option, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
		kind := typeOf(field.Type)
		if _, pointer := field.Type.(*ast.StarExpr); option == "omitzero" {
			name += "?"
		} else if pointer {
			kind += " | null"
		}
		if name != "-" {
			fmt.Fprintf(&out, "%s  %s: %s;\n", comment(field.Doc, "  "), name, kind)
		}
	}
	return out.String()
}

// renamed holds Go's basic types, and the names that would shadow the browser's own.
var renamed = map[string]string{
	"bool": "boolean", "int": "number", "int64": "number", "float64": "number", "any": "unknown",
	"Error": "ErrorBody", "Event": "AppEvent", "Request": "ParkedRequest",
}

func typeOf(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		if name, ok := renamed[expr.Name]; ok {
			return name
		}
		return expr.Name
	case *ast.StarExpr:
		return typeOf(expr.X)
	case *ast.ArrayType:
		return typeOf(expr.Elt) + "[]"
	case *ast.MapType:
		return "Record<string, " + typeOf(expr.Value) + ">"
	case *ast.SelectorExpr:
		if expr.Sel.Name == "Time" {
			return "string"
		}
		return "unknown"
	}
	log.Fatalf("no TypeScript form for %T", expr)
	return ""
}

func comment(doc *ast.CommentGroup, indent string) string {
	if doc == nil {
		return ""
	}
	return indent + "/** " + strings.Join(strings.Fields(doc.Text()), " ") + " */\n"
}
