// Package stdio is standard input, output and error, used as a shell expects: answers go to
// the output, all else to the errors, and nothing that is written can steer a terminal.
package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"

	"osagent/app/styled"
)

// ErrClosedPipe means that nobody reads the output any more.
var ErrClosedPipe = errors.New("the output was closed")

var outputFailed = func(error) {}

// Guard returns a context that ends, with the cause, when the output cannot be written.
// A closed pipe then stops a run in good order, where it would have killed the process.
func Guard(ctx context.Context) context.Context {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // children would inherit signal.Ignore
	ctx, cancel := context.WithCancelCause(ctx)
	outputFailed = func(err error) {
		if isClosedPipe(err) {
			cancel(ErrClosedPipe)
		} else {
			cancel(fmt.Errorf("the answer is lost: %w", err))
		}
	}
	return ctx
}

func write(file *os.File, text string) {
	if _, err := file.WriteString(text); err != nil && file == os.Stdout {
		outputFailed(err)
	}
}

// IsTerminal reports whether a file is one.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// CanAsk reports whether someone would see a question, and could answer it.
func CanAsk() bool { return IsTerminal(os.Stdin) && IsTerminal(os.Stderr) }

// Capable reports whether a file is a terminal that follows escape sequences.
func Capable(file *os.File) bool {
	return IsTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// Colour reports whether what goes to a file may be styled.
func Colour(file *os.File) bool { return os.Getenv("NO_COLOR") == "" && Capable(file) }

// Width is that of a terminal. Anything else has no right edge to speak of.
func Width(file *os.File) int {
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width - 1
	}
	return 1 << 16
}

// Write adds text to the output, without ending the line.
func Write(text string) { write(os.Stdout, styled.Printable(text)) }

// Say writes lines of the answer.
func Say(lines ...string) { Write(strings.Join(lines, "\n") + "\n") }

// Prompt adds text to the errors, without ending the line.
func Prompt(text string) { write(os.Stderr, styled.Printable(text)) }

// Note writes a line that is not the answer.
func Note(text string) { Prompt(text + "\n") }

// Show is Say for styled lines.
func Show(lines ...styled.Line) { writeLines(os.Stdout, lines) }

// Aside is Note for styled lines.
func Aside(lines ...styled.Line) { writeLines(os.Stderr, lines) }

func writeLines(file *os.File, lines []styled.Line) {
	var text strings.Builder
	colour := Colour(file)
	for _, line := range lines {
		text.WriteString(line.Render(colour) + "\n")
	}
	write(file, text.String())
}

// Progress replaces the last progress line on a terminal. "" clears it.
func Progress(text string) {
	write(os.Stderr, "\r\x1b[K"+styled.Plain.Line(text).Cut(Width(os.Stderr)).String())
}

// JSON writes a value on one line of the output.
func JSON[Value any](value Value) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var line strings.Builder
	for _, r := range string(data) {
		if styled.Unprintable(r) { // JSON lets some of these stand, and only inside strings
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	write(os.Stdout, line.String()+"\n")
	return nil
}
