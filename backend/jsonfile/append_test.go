package jsonfile_test

import (
	"errors"
	"testing"

	"runboard/backend/jsonfile"
)

func TestAppendAllWritesWhatAppendingOneByOneWould(t *testing.T) {
	values := []any{map[string]int{"a": 1}, map[string]int{"b": 2}, map[string]int{"c": 3}}
	for _, text := range []string{"", "[]", `[{"x": 0}]`, "[\r\n\t{\"x\": 0}, // kept\r\n]\r\n", "[\n  {\n    \"x\": 0\n  } // kept\n]"} {
		together, err := jsonfile.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		apart, _ := jsonfile.Parse(text)
		err = together.AppendAll(values)
		for _, value := range values {
			err = errors.Join(err, apart.Append(value))
		}
		if err != nil || together.Text() != apart.Text() {
			t.Errorf("%q: got %q, want %q (%v)", text, together.Text(), apart.Text(), err)
		}
	}
}
