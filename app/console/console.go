// Package console is a terminal used in two parts: lines that go into the scrollback for good,
// and under them a small live frame that is drawn again and again. Where input or output is
// not a capable terminal, it prints and reads plain lines instead. Use it from one goroutine.
package console

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"

	"osagent/app/stdio"
	"osagent/app/styled"
)

const (
	// Bracketed paste, and the two ways of asking that Shift+Enter differ from Enter: xterm's and kitty's.
	enterModes = "\x1b[?2004h\x1b[>4;2m\x1b[>1u"
	leaveModes = "\x1b[<u\x1b[>4m\x1b[?2004l\x1b[?7h\x1b[?25h"
)

// Console is the process's terminal.
type Console struct {
	ctx    context.Context
	screen *screen
	saved  *term.State
	events chan Event
	// held has what was typed during a Wait.
	held               chan Event
	stopInput, dismiss func()
}

// Open takes the terminal, if there is one. Close gives it back.
func Open(ctx context.Context) (*Console, error) {
	c := &Console{ctx: ctx}
	if !stdio.IsTerminal(os.Stdin) || !stdio.Capable(os.Stdout) {
		return c, nil
	}
	c.screen = &screen{out: os.Stdout, size: size, colour: stdio.Colour(os.Stdout), reflows: reflows(os.Getenv)}
	err := c.take()
	if err == nil {
		if err = c.listen(); err != nil {
			c.release()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use this terminal (%w); set TERM=dumb to work with plain lines", err)
	}
	return c, nil
}

func (c *Console) take() (err error) {
	guard := prepareGuard()
	if c.saved, err = term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return err
	}
	c.dismiss = guard()
	c.screen.write(enterModes)
	return nil
}

func (c *Console) release() {
	c.Draw(Frame{})
	c.screen.write(leaveModes)
	_ = term.Restore(int(os.Stdin.Fd()), c.saved) // it fails only if the terminal is gone
	c.dismiss()
}

// Close leaves the terminal as it was found, with all that was printed.
func (c *Console) Close() {
	if c.Live() {
		c.stopInput()
		c.release()
		c.screen = nil
	}
}

// Suspend hands the terminal back to the shell, until that resumes us.
func (c *Console) Suspend() error {
	c.release()
	suspend()
	return c.take()
}

// Context ends when the process is told to.
func (c *Console) Context() context.Context { return c.ctx }

// Live reports whether there is a frame to draw and single keys to read.
func (c *Console) Live() bool { return c.screen != nil }

// Colour reports whether styles show.
func (c *Console) Colour() bool { return c.Live() && c.screen.colour }

func size() (width, height int) {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width <= 0 || height <= 0 { // as on a serial line
		return 80, 24
	}
	return width, height
}

// Width is how many columns a line may fill.
func (c *Console) Width() int {
	if !c.Live() {
		return stdio.Width(os.Stdout)
	}
	width, _ := size()
	return max(width-1, 1)
}

// Height is how many rows a frame may have.
func (c *Console) Height() int {
	_, height := size()
	return max(height-1, 1)
}

// Print adds lines to the scrollback, with the next frame.
func (c *Console) Print(lines ...styled.Line) {
	if c.Live() {
		c.screen.pending = append(c.screen.pending, lines...)
	} else {
		stdio.Show(lines...)
	}
}

// Aside is Print for what answers no request, and so is kept out of a pipe.
func (c *Console) Aside(lines ...styled.Line) {
	if c.Live() {
		c.Print(lines...)
	} else {
		stdio.Aside(lines...)
	}
}

// Wrapped returns text as lines that fit.
func (c *Console) Wrapped(style styled.Style, text string) (lines []styled.Line) {
	for _, line := range style.Lines(text) {
		lines = append(lines, line.Wrap(c.Width())...)
	}
	return lines
}

// Draw shows what has been printed, and replaces the frame.
func (c *Console) Draw(frame Frame) {
	if c.Live() {
		c.screen.draw(frame)
	}
}

// Clear starts again at the top of an empty screen.
func (c *Console) Clear() {
	c.Draw(Frame{})
	c.screen.write("\x1b[H\x1b[2J")
}

// Ring sounds the bell, by which a terminal marks a tab that needs attention.
func (c *Console) Ring() { c.screen.write("\a") }
