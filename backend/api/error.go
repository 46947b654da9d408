package api

import (
	"errors"
	"fmt"
)

// Code is the stable kind of an error. Each door converts it once.
type Code string

// The error codes.
const (
	CodeInvalid     Code = "invalid"
	CodeNotFound    Code = "not_found"
	CodeConflict    Code = "conflict"
	CodeRefused     Code = "refused"
	CodeLimit       Code = "limit"
	CodeUnavailable Code = "unavailable"
	CodeInternal    Code = "internal"
)

// Error carries a code for programs and a sentence for people.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an error with a code. As with fmt.Errorf, the verb %w wraps a cause, which
// errors.Is and errors.As then find. If the cause has a code of its own, the one given here wins.
// Read the code with AsError or IsCode, since an error that has a cause is not itself an *Error.
func Errorf(code Code, format string, args ...any) error {
	formatted := fmt.Errorf(format, args...)
	coded := &Error{Code: code, Message: formatted.Error()}
	switch formatted.(type) { //nolint:errorlint // This asks whether the format had a %w, not what the chain holds.
	case interface{ Unwrap() error }, interface{ Unwrap() []error }:
		return &causedError{coded: coded, cause: formatted}
	}
	return coded
}

// causedError keeps a cause beside an Error. The cause cannot be a field of Error, because
// programs compare that struct and write it without field names.
type causedError struct {
	coded *Error
	cause error
}

func (e *causedError) Error() string { return e.coded.Message }

// Unwrap lists the Error first, so that errors.As finds it before any Error in the cause.
func (e *causedError) Unwrap() []error { return []error{e.coded, e.cause} }

// AsError gives any error a code, and keeps the text of what wraps it.
func AsError(err error) *Error {
	code := CodeInternal
	if known, ok := errors.AsType[*Error](err); ok {
		code = known.Code
	}
	return &Error{Code: code, Message: err.Error()}
}

// IsCode reports whether err is an Error with that code.
func IsCode(err error, code Code) bool { return err != nil && AsError(err).Code == code }

// String gives the problem as file:line: message.
func (p Problem) String() string {
	if p.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
	}
	return p.File + ": " + p.Message
}
