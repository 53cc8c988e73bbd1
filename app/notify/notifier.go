package notify

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
)

// Action is what the user does to a note.
type Action string

// The actions. Open is a click on the note itself.
const (
	Open Action = "open"
	Undo Action = "undo"
)

// posted is a note in the system's hands.
type posted struct {
	Note
	// token is in the key of each of its actions. Being random, it keeps a web page's link,
	// or a button of another program's notification, from passing for one.
	token string
	// id is the system's, if it gives one.
	id uint32
}

func (p posted) key(action Action) string { return string(action) + "-" + p.token }

// Notifier shows notes, and follows what becomes of them. It is safe for concurrent use.
type Notifier struct {
	pressed func(Note, Action)

	mutex  sync.Mutex
	system system
	// shown is in order of age.
	shown []posted
}

// mostShown bounds those that stay, since not every system says when one is put away.
const mostShown = 50

// New returns a Notifier that calls pressed, at most once for a note.
func New(pressed func(Note, Action)) *Notifier { return &Notifier{pressed: pressed} }

// Show shows a note.
func (n *Notifier) Show(note Note) (err error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	// It is not replaced in place, so that a click meant for one run's Undo never lands on another's.
	n.withdraw(func(p posted) bool { return p.Key == note.Key })
	if len(n.shown) == mostShown {
		oldest := n.shown[0].token
		n.withdraw(func(p posted) bool { return p.token == oldest })
	}
	p := posted{Note: note.fitted(), token: strings.ToLower(rand.Text()[:16])} // the most that older Windows allows in a tag
	if p.id, err = n.system.post(n, p); err != nil {
		return fmt.Errorf("no notification: %w", err)
	}
	n.shown = append(n.shown, p)
	return nil
}

// Withdraw takes away the notes that are out of date.
func (n *Notifier) Withdraw(outdated func(Note) bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.withdraw(func(p posted) bool { return outdated(p.Note) })
}

func (n *Notifier) withdraw(which func(posted) bool) {
	if gone := n.take(which); len(gone) > 0 {
		n.system.remove(gone)
	}
}

// take needs the mutex.
func (n *Notifier) take(which func(posted) bool) (taken []posted) {
	var kept []posted
	for _, p := range n.shown {
		if which(p) {
			taken = append(taken, p)
		} else {
			kept = append(kept, p)
		}
	}
	n.shown = kept
	return taken
}

// Press does the action that has this key.
func (n *Notifier) Press(key string) error {
	action, _, _ := strings.Cut(key, "-")
	if !n.press(Action(action), func(p posted) bool { return key == p.key(Open) || p.Run != "" && key == p.key(Undo) }) {
		return errors.New("that notification is out of date; OSagent's inbox has what it was about")
	}
	return nil
}

func (n *Notifier) press(action Action, which func(posted) bool) (found bool) {
	n.mutex.Lock()
	taken := n.take(which)
	n.mutex.Unlock()
	for _, p := range taken {
		n.pressed(p.Note, action)
	}
	return len(taken) > 0
}
