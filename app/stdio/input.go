package stdio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

const longestLine = 8 << 20

var lines = sync.OnceValue(func() *bufio.Scanner {
	scanner := bufio.NewScanner(os.Stdin)
	scanner.Buffer(nil, longestLine)
	return scanner
})

// Interruptible gives up on work, which may block for good, when ctx ends.
func Interruptible[Value any](ctx context.Context, work func() (Value, error)) (Value, error) {
	var value, none Value
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// ReadLine is ReadIndented without the indentation.
func ReadLine(ctx context.Context) (string, error) {
	line, err := ReadIndented(ctx)
	return strings.TrimSpace(line), err
}

// DiscardTyped drops what a terminal holds, which was typed before a question and so cannot answer it.
func DiscardTyped() { _ = discardTyped() } // anything but a terminal has nothing to drop

// ReadIndented returns the next line of input, or io.EOF.
func ReadIndented(ctx context.Context) (string, error) {
	return Interruptible(ctx, func() (string, error) {
		switch input := lines(); {
		case input.Scan():
			return strings.TrimPrefix(input.Text(), "\uFEFF"), nil
		case errors.Is(input.Err(), bufio.ErrTooLong):
			return "", fmt.Errorf("a line of input is longer than %d MB; pipe it to `osagent ask` instead", longestLine>>20)
		case input.Err() != nil:
			return "", input.Err()
		}
		return "", io.EOF
	})
}

// ReadSecret is ReadLine, except that a terminal shows the prompt and not what is typed.
func ReadSecret(ctx context.Context, prompt string) (string, error) {
	input := int(os.Stdin.Fd())
	state, err := term.GetState(input)
	if err != nil {
		return ReadLine(ctx)
	}
	defer func() { _ = term.Restore(input, state); Note("") }() // also after an interrupt
	// ReadPassword would stop it only after the prompt, and a key may be pasted at once.
	if err := stopEcho(); err != nil {
		return "", err
	}
	Prompt(prompt)
	typed, err := Interruptible(ctx, func() ([]byte, error) { return term.ReadPassword(input) })
	return strings.TrimSpace(string(typed)), err
}

// Agrees asks for a yes or a no. With nobody to ask, it is no.
func Agrees(ctx context.Context, question string) bool {
	if !CanAsk() {
		return false
	}
	DiscardTyped()
	Prompt(question + " [y/N] ")
	answer, _ := ReadLine(ctx)
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// IsPiped reports whether the input is a pipe or a file, rather than a terminal or the null device.
func IsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&(os.ModeCharDevice|os.ModeDir) == 0
}
