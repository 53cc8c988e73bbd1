package console

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"osagent/app/stdio"
	"osagent/app/styled"
)

// The ways in which a question goes unanswered: Esc asks for the step before, and Ctrl-C for no more steps.
var (
	ErrBack      = errors.New("went back")
	ErrCancelled = errors.New("cancelled")
)

// Marker stands before what the user types.
var Marker = (styled.Bold | styled.Cyan).Line("❯ ")

func dismissal(event Event) error {
	switch event.Key {
	case "esc":
		return ErrBack
	case "ctrl+c", Ended:
		return ErrCancelled
	}
	return nil
}

func (c *Console) echo(title, answer string) {
	c.Print(styled.Faint.Line(title+"  ").Add(styled.Plain, answer).Wrap(c.Width())...)
}

func unanswered(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		stdio.Note("")
		return ErrCancelled
	}
	return err
}

// Question asks for one line of text.
type Question struct {
	Title, Hint string
	// Filled is the answer to start from.
	Filled string
	Secret bool
}

// Ask returns the answer, without the space around it.
func (c *Console) Ask(q Question) (string, error) {
	if !c.Live() {
		return c.askPlainly(q)
	}
	editor := Editor{Masked: q.Secret}
	for editor.Set(q.Filled); ; {
		c.Draw(editor.View(Marker, q.Hint, c.Width(), c.Height()/2).Under(c.Wrapped(styled.Bold, q.Title)...).Under(nil))
		event := <-c.Events()
		if err := dismissal(event); err != nil {
			return "", err
		}
		if event.Key != "enter" {
			event.Text = strings.ReplaceAll(event.Text, "\n", "")
			editor.Handle(event)
			continue
		}
		answer := strings.TrimSpace(editor.Text())
		if !q.Secret {
			c.echo(q.Title, answer)
		}
		return answer, nil
	}
}

func (c *Console) askPlainly(q Question) (answer string, err error) {
	prompt := q.Title + ": "
	if more := cmp.Or(q.Filled, q.Hint); more != "" {
		prompt = q.Title + " [" + more + "]: "
	}
	if q.Secret {
		answer, err = stdio.ReadSecret(c.ctx, prompt)
		return answer, unanswered(err)
	}
	stdio.Prompt(prompt)
	if answer, err = stdio.ReadLine(c.ctx); err == nil && !stdio.CanAsk() {
		stdio.Note(answer) // no terminal has echoed it
	}
	return cmp.Or(answer, q.Filled), unanswered(err)
}

// SpinEvery is how often Spinner changes.
const SpinEvery = 100 * time.Millisecond

// Spinner returns a sign of life, and a space.
func Spinner() styled.Line {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return styled.Cyan.Line(string(frames[time.Now().UnixMilli()/SpinEvery.Milliseconds()%int64(len(frames))]) + " ")
}

// Wait runs work, which may report its progress, under a label. Esc or Ctrl-C ends work's context,
// and its failure is then ErrBack or ErrCancelled. What is typed meanwhile is kept for afterwards.
func (c *Console) Wait(label string, work func(ctx context.Context, progress func(string)) error) error {
	ctx, stop := context.WithCancelCause(c.ctx)
	defer stop(nil)
	var latest atomic.Pointer[string]
	latest.Store(&label)
	done := make(chan error, 1)
	go func() { done <- work(ctx, func(text string) { latest.Store(&text) }) }()
	interval, events := SpinEvery, c.events
	if !c.Live() {
		interval = 5 * time.Second
	}
	ticks := time.NewTicker(interval)
	defer ticks.Stop()
	for {
		select {
		case err := <-done:
			if err != nil && ctx.Err() != nil {
				return unanswered(context.Cause(ctx))
			}
			return err
		case event := <-events:
			if cause := dismissal(event); cause != nil {
				stop(cause)
				events = nil
			} else if len(c.held) < mostHeld {
				c.held <- event
			}
		case <-ticks.C:
			if !c.Live() {
				stdio.Note(*latest.Load())
			}
			c.Draw(Frame{Lines: []styled.Line{nil, Spinner().Add(styled.Plain, *latest.Load()).Add(styled.Faint, " · Esc stops")}})
		}
	}
}
