package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

const (
	apiPath = "runboard/backend/api"
	// optionalMark ends the line of an output field that may be left out.
	optionalMark = " (optional)"
)

// describeOperations gives one line for each fact that a caller may rely on: who may call an
// operation, and the JSON name and kind of each field of its input and output, at any depth.
func describeOperations(root string, all []*types.Package) ([]string, error) {
	at := slices.IndexFunc(all, func(pkg *types.Package) bool { return pkg.Path() == apiPath })
	if at < 0 {
		return nil, errors.New(apiPath + " was not found")
	}
	scope := all[at].Scope()
	var variables []string
	var signatures []*types.TypeList
	for _, name := range scope.Names() {
		variable, isVariable := scope.Lookup(name).(*types.Var)
		if !isVariable || !variable.Exported() {
			continue
		}
		named, isNamed := types.Unalias(variable.Type()).(*types.Named)
		if isNamed && named.Obj().Name() == "Op" {
			variables, signatures = append(variables, name), append(signatures, named.TypeArgs())
		}
	}
	values, err := valuesOf(root, variables)
	if err != nil {
		return nil, err
	}
	var facts []string
	for i, value := range values {
		name, ownerOnly, _ := strings.Cut(value, " ")
		facts = append(facts, fmt.Sprintf("%s is api.%s, owner-only: %s", name, variables[i], ownerOnly))
		for _, fact := range describeJSON(name+" input", signatures[i].At(0), "", nil) {
			facts = append(facts, strings.TrimSuffix(fact, optionalMark)) // Any input field may be left out.
		}
		facts = append(facts, describeJSON(name+" output", signatures[i].At(1), "", nil)...)
	}
	return facts, nil
}

// valuesOf gives "name ownerOnly" for each variable of package api. Types do not tell these, so it
// runs a small program that prints them, which works however the operations are declared.
func valuesOf(root string, variables []string) ([]string, error) {
	scratch, err := os.MkdirTemp("", "compat")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	var source strings.Builder
	fmt.Fprintf(&source, "package main\nimport (\"fmt\"; %q)\nfunc main() {\n", apiPath)
	for _, variable := range variables {
		fmt.Fprintf(&source, "fmt.Println(api.%[1]s.Name, api.%[1]s.OwnerOnly)\n", variable)
	}
	program := filepath.Join(scratch, "main.go")
	if err := os.WriteFile(program, []byte(source.String()+"}\n"), 0o600); err != nil {
		return nil, err
	}
	command := exec.Command("go", "run", program)
	command.Dir, command.Stderr = root, os.Stderr
	printed, err := command.Output()
	return splitLines(printed), err
}

// describeJSON gives a line for the value at path, ending in mark, and one for each value inside it.
// enclosing lists the structs that the value is in, so that a type that holds itself has an end.
func describeJSON(path string, value types.Type, mark string, enclosing []types.Type) []string {
	is := func(kind string) []string { return []string{path + " is " + kind + mark} }
	if encodesItself(value) {
		return is(types.Unalias(value).(*types.Named).Obj().Name())
	}
	switch shape := value.Underlying().(type) {
	case *types.Pointer:
		return describeJSON(path, shape.Elem(), mark, enclosing)
	case *types.Slice:
		return append(is("list"), describeJSON(path+"[]", shape.Elem(), "", enclosing)...)
	case *types.Map:
		return append(is("map"), describeJSON(path+".*", shape.Elem(), "", enclosing)...)
	case *types.Struct:
		if slices.Contains(enclosing, types.Type(shape)) {
			return is("object")
		}
		return append(is("object"), describeFields(path, shape, append(enclosing, shape))...)
	default:
		return is(shape.String())
	}
}

func describeFields(path string, object *types.Struct, enclosing []types.Type) (facts []string) {
	for i := range object.NumFields() {
		field := object.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(object.Tag(i)).Get("json"), ",")
		switch {
		case name == "" && field.Embedded():
			// The fields of an embedded struct belong to the outer object, which has its line already.
			facts = append(facts, describeJSON(path, field.Type(), "", enclosing)[1:]...)
		case name != "-" && field.Exported():
			mark := ""
			if strings.Contains(options, "omit") {
				mark = optionalMark
			}
			facts = append(facts, describeJSON(path+"."+cmp.Or(name, field.Name()), field.Type(), mark, enclosing)...)
		}
	}
	return facts
}

// encodesItself reports whether a type has its own JSON form, as time.Time has.
func encodesItself(value types.Type) bool {
	named, isNamed := types.Unalias(value).(*types.Named)
	return isNamed && types.NewMethodSet(types.NewPointer(named)).Lookup(nil, "MarshalJSON") != nil
}

// brokenOperations lists the released facts that do not hold today. An optional field may become
// one that is always there, but not the reverse.
func brokenOperations(released, current []string) (broken []string) {
	holds := map[string]bool{}
	for _, fact := range current {
		holds[fact], holds[fact+optionalMark] = true, true
	}
	for _, fact := range released {
		if !holds[fact] {
			broken = append(broken, "it is no longer true that "+fact)
		}
	}
	return broken
}
