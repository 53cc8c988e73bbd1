//go:build !linux

package notify

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Notifier shows notes through a program of the system's, which cannot report a click.
type Notifier struct{}

// New returns a Notifier.
func New(func(page string)) *Notifier { return &Notifier{} }

// Show shows a note.
func (*Notifier) Show(note Note) error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	if output, err := command(ctx, note.fitted()).CombinedOutput(); err != nil {
		return fmt.Errorf("no notification (%w): %s", err, strings.TrimSpace(string(output)))
	}
	return nil
}

// Withdraw does nothing: these systems put a note away by themselves.
func (*Notifier) Withdraw(string) {}
