package wayout

import (
	"context"
	"errors"
	"net"
	"os"
)

// Windows has no sandbox, and so no way out of one.

func writeProgram(string, string) error { return errors.ErrUnsupported }

// Main fails.
func Main() int { return 1 }

// Receive closes the connection.
func Receive(_ context.Context, conn net.Conn, _ func(context.Context, Message, []*os.File) Answer) {
	_ = conn.Close()
}
