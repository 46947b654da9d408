package cli

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"runboard/backend/api"
)

// say writes a line for the person, to stderr.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, visibleLines(fmt.Sprintf(format, args...)))
}

// show writes a line of the command's result.
func show(format string, args ...any) { fmt.Println(visibleLines(fmt.Sprintf(format, args...))) }

func printJSON(value any) error {
	text, err := api.Marshal(value)
	if err == nil {
		_, err = os.Stdout.Write(append(text, '\n'))
	}
	return err
}

func printTable(header []string, rows [][]string) error {
	out := bufio.NewWriter(os.Stdout)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		for i := range row {
			row[i] = visible(row[i])
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
	return out.Flush()
}

func printProblems(problems []api.Problem) {
	for _, problem := range problems {
		say("%s", problem)
	}
}

// visible writes control, invisible and direction-changing characters as
// escapes, so that an agent's text can neither hide from the owner nor steer their terminal.
func visible(text string) string {
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func hidden(r rune) bool {
	return !unicode.IsPrint(r) || r > unicode.MaxASCII && unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

func visibleLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = visible(lines[i])
	}
	return strings.Join(lines, "\n")
}

// confirm asks a yes-or-no question. No answer is no.
func confirm(s *session, question string) bool {
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "y" || line == "yes"
	case <-s.ctx.Done():
		return false
	}
}
