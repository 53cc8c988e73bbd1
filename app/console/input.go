package console

import (
	"context"
	"os"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// Event is a key, such as "enter" or "ctrl+c", or one of the Key constants.
type Event struct {
	Key  string
	Text string
}

// The events that are not a named key. Typed and Pasted have Text.
const (
	Typed   = "typed"
	Pasted  = "pasted"
	Resized = "resized"
	// Ended means that the terminal is gone, or that the process has been told to end.
	Ended = "ended"
)

const mostHeld = 4096

// Events has the next event. Call it anew for each.
func (c *Console) Events() <-chan Event {
	if len(c.held) > 0 {
		return c.held
	}
	return c.events
}

func (c *Console) listen() error {
	input, err := uv.NewCancelReader(os.Stdin)
	if err != nil {
		return err
	}
	listening, stop := context.WithCancel(context.Background())
	c.events, c.held = make(chan Event, 256), make(chan Event, mostHeld)
	decoded, gone := make(chan uv.Event), make(chan struct{})
	go func() {
		defer close(gone)
		_ = uv.NewTerminalReader(input, os.Getenv("TERM")).StreamEvents(listening, decoded) // whatever the error, no more will come
	}()
	go c.forward(listening, decoded, gone)
	c.stopInput = func() {
		stop()
		input.Cancel()
		_ = input.Close()
	}
	return nil
}

// forward repeats Ended, so that every loop that is waiting, one inside another, gets to see it.
func (c *Console) forward(listening context.Context, decoded <-chan uv.Event, gone <-chan struct{}) {
	resized := watchSize()
	for {
		event := Event{Key: Ended}
		select {
		case raw := <-decoded:
			event = translate(raw)
		case <-resized:
			event.Key = Resized
		case <-gone:
		case <-c.ctx.Done():
		}
		if event.Key == "" {
			continue
		}
		select {
		case c.events <- event:
		case <-listening.Done():
			return
		}
	}
}

// twins are what some terminals send for a key, or what shells take to mean the same.
var twins = map[string]string{
	"ctrl+j": "enter", "ctrl+m": "enter", "alt+enter": "shift+enter", "ctrl+enter": "shift+enter", "ctrl+i": "tab", "ctrl+[": "esc", "alt+esc": "esc",
	"ctrl+h": "backspace", "shift+backspace": "backspace", "ctrl+backspace": "alt+backspace", "ctrl+delete": "alt+d",
	"ctrl+b": "left", "ctrl+f": "right", "ctrl+p": "up", "ctrl+n": "down", "ctrl+a": "home", "ctrl+e": "end",
	"ctrl+left": "alt+b", "alt+left": "alt+b", "ctrl+right": "alt+f", "alt+right": "alt+f",
}

func translate(raw uv.Event) Event {
	switch raw := raw.(type) {
	case uv.WindowSizeEvent:
		return Event{Key: Resized}
	case uv.PasteEvent:
		return Event{Pasted, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(raw.Content)}
	case uv.KeyPressEvent:
		name := raw.Keystroke()
		// Windows reports AltGr as Ctrl and Alt together.
		ctrl, alt := raw.Mod.Contains(uv.ModCtrl), raw.Mod.Contains(uv.ModAlt)
		switch {
		case raw.Text != "" && ctrl == alt:
			return Event{Typed, raw.Text}
		case name == "shift+space":
			return Event{Typed, " "}
		case twins[name] != "":
			name = twins[name]
		}
		return Event{Key: name}
	}
	return Event{}
}
