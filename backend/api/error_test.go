package api

import (
	"errors"
	"io"
	"io/fs"
	"testing"
)

func TestErrorfWrapsACause(t *testing.T) {
	cause := &fs.PathError{Op: "open", Path: "a", Err: fs.ErrNotExist}
	err := Errorf(CodeUnavailable, "It failed: %w, then %w.", cause, io.EOF)
	if !errors.Is(err, fs.ErrNotExist) || !errors.Is(err, io.EOF) {
		t.Errorf("errors.Is does not see the causes of %q", err)
	}
	if found, _ := errors.AsType[*fs.PathError](err); found != cause {
		t.Errorf("errors.As found %v", found)
	}
	encoded, _ := Marshal(AsError(err))
	if want := `{"code":"unavailable","message":"It failed: open a: file does not exist, then EOF."}`; string(encoded) != want {
		t.Errorf("got %s, want %s", encoded, want)
	}
}

func TestTheOuterCodeWins(t *testing.T) {
	inner := Errorf(CodeNotFound, "No such card.")
	outer := Errorf(CodeRefused, "%w Nothing ran.", inner)
	if !IsCode(outer, CodeRefused) || IsCode(outer, CodeNotFound) || !errors.Is(outer, inner) {
		t.Errorf("got %+v", AsError(outer))
	}
}

func TestAnErrorWithoutACauseIsAPlainError(t *testing.T) {
	err := Errorf(CodeLimit, "Too many: %v.", io.EOF)
	plain, ok := err.(*Error) //nolint:errorlint // Programs may assert the type, so that is what is tested.
	if !ok || *plain != (Error{CodeLimit, "Too many: EOF."}) || errors.Is(err, io.EOF) {
		t.Errorf("got %#v", err)
	}
}
