//go:build unix

package wayout

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxMessage is more than the system allows a program's arguments to be.
const maxMessage = 8 << 20

// writeProgram holds forks off meanwhile. A child that inherited the open file would make it "busy" to run.
func writeProgram(path, text string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte(text), 0o700)
}

// Main is the messenger. After Arg come the app's socket, the script's path and the call's arguments.
func Main() int {
	if len(os.Args) < 4 {
		return 2
	}
	socket, script := os.Args[2], os.Args[3]
	argv := append([]string{filepath.Base(script)}, os.Args[4:]...)
	answer, err := ask(socket, argv)
	if err != nil {
		// It may have run outside already, so it must not run again.
		answer = Answer{Settled: true, Code: 126, Text: fmt.Sprintf("%s: Runboard did not answer: %v", argv[0], err)}
	}
	if !answer.Settled {
		answer = runInside(script, argv)
	}
	if answer.Text != "" {
		fmt.Fprintln(os.Stderr, strings.TrimSuffix(answer.Text, "\n"))
	}
	return answer.Code
}

func ask(socket string, argv []string) (answer Answer, err error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return answer, err
	}
	defer conn.Close()
	dir, _ := syscall.Getwd()
	if _, _, err := conn.WriteMsgUnix([]byte{0}, syscall.UnixRights(0, 1, 2), nil); err != nil {
		return answer, err
	}
	if err := gob.NewEncoder(conn).Encode(Message{Token: os.Getenv(TokenVariable), Argv: argv, Dir: dir, Env: os.Environ()}); err != nil {
		return answer, err
	}
	err = gob.NewDecoder(conn).Decode(&answer)
	return answer, err
}

// runInside becomes the program that the caller would have got without the script. It returns only if that fails.
func runInside(script string, argv []string) Answer {
	err := syscall.Exec(script, append([]string{script, insideArg}, argv[1:]...), os.Environ())
	return Answer{Code: 126, Text: fmt.Sprintf("%s: %v", argv[0], err)}
}

// Receive serves one messenger, and closes the connection. handle gets the caller's
// stdin, stdout and stderr for as long as it runs, and a context that ends if the caller does.
func Receive(ctx context.Context, conn net.Conn, handle func(context.Context, Message, []*os.File) Answer) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	files := receiveFiles(conn.(*net.UnixConn))
	for _, file := range files {
		defer file.Close()
	}
	var message Message
	if len(files) != 3 || gob.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&message) != nil || len(message.Argv) == 0 {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	_ = gob.NewEncoder(conn).Encode(handle(ctx, message, files))
}

func receiveFiles(conn *net.UnixConn) (files []*os.File) {
	control := make([]byte, syscall.CmsgSpace(3*4))
	_, size, _, _, _ := conn.ReadMsgUnix(make([]byte, 1), control)
	messages, _ := syscall.ParseSocketControlMessage(control[:max(size, 0)])
	for _, message := range messages {
		descriptors, _ := syscall.ParseUnixRights(&message)
		for _, descriptor := range descriptors {
			files = append(files, os.NewFile(uintptr(descriptor), "a caller's file"))
		}
	}
	return files
}
