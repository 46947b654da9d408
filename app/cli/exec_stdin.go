package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// maxInputBytes leaves room for the line itself within the limit on a line.
	maxInputBytes = 96 << 10
	// Many programs hand their children a pipe that they never write to or close, and a shell does not wait for that.
	inputPatience = 250 * time.Millisecond
)

// readInput gives what was piped or redirected into exec. Unless insist is set, a pipe that stays silent counts as no input.
func readInput(ctx context.Context, insist bool) (string, error) {
	info, err := os.Stdin.Stat()
	if !insist && (err != nil || !info.Mode().IsRegular() && info.Mode()&fs.ModeNamedPipe == 0) {
		return "", nil
	}
	defer context.AfterFunc(ctx, func() { os.Exit(int(execStopped)) })() // A read of stdin cannot be interrupted.
	stdin := bufio.NewReader(os.Stdin)
	if !insist && !info.Mode().IsRegular() && !speaksSoon(stdin) {
		return "", nil
	}
	input, err := io.ReadAll(io.LimitReader(stdin, maxInputBytes+1))
	if err == nil && (len(input) > maxInputBytes || strings.ContainsRune(string(input), 0)) {
		err = errors.New("The input must be text of at most 96 KiB. Put it in a file, and redirect from that in the line.")
	}
	return string(input), err
}

// speaksSoon waits a moment for a pipe's first byte or its end. If that byte comes later, it says that the line did not get it.
func speaksSoon(pipe *bufio.Reader) bool {
	spoke, gaveUp := make(chan struct{}), make(chan struct{})
	go func() {
		_, err := pipe.Peek(1)
		select {
		case spoke <- struct{}{}:
		case <-gaveUp:
			if err == nil {
				say("runboard: Input arrived after the line was sent without it. Pass --stdin to wait for it.")
			}
		}
	}()
	select {
	case <-spoke:
		return true
	case <-time.After(inputPatience):
		close(gaveUp)
		return false
	}
}

// withInput makes the input a part of the line. Input can be a program, as it is for python, so the rules and the owner have to see it.
func withInput(line, input string) string {
	if input == "" {
		return line
	}
	group := "{ " + line + "\n}"
	if !strings.HasSuffix(input, "\n") || !utf8.ValidString(input) || strings.Contains(input, "\r") {
		return "printf %s " + shellWord(input) + " | " + group
	}
	end := "INPUT"
	for strings.Contains(input, end) {
		end += "_"
	}
	return group + " <<'" + end + "'\n" + input + end
}
