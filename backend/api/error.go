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

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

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
