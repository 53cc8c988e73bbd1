// Package hotkey listens for one key combination, whichever program has the focus.
// A combination is written like "Ctrl+Shift+Space".
package hotkey

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Each reads on from the name of the keys.
var (
	errTaken     = errors.New("is taken by another program")
	errNoSuchKey = errors.New("ends in a key that this keyboard layout lacks")
	errDeclined  = errors.New("was not granted by your desktop")
)

// A Wayland desktop may ask the user about a hotkey. Problem waits only this long for the answer.
const patience = 500 * time.Millisecond

// Listener holds a hotkey that can be changed. It is safe for concurrent use.
type Listener struct {
	pressed func()
	log     func(string)

	mutex   sync.Mutex
	latest  *attempt
	held    *binding
	problem error
}

type binding struct {
	name    string
	keys    combination
	release func()
}

// attempt is one call of Set. It starts when the one before it is done.
type attempt struct {
	name     string
	cancel   context.CancelFunc
	done     chan struct{}
	deadline time.Time
}

// New returns a Listener that has no hotkey yet. It calls pressed for each press, and
// log with a sentence about each change.
func New(pressed func(), log func(string)) *Listener { return &Listener{pressed: pressed, log: log} }

// Check says why keys are not a combination that a hotkey can be.
func Check(keys string) error {
	_, err := parse(keys)
	return err
}

// Try says why Set would fail, and changes nothing.
func (l *Listener) Try(name string) error {
	keys, err := parse(name)
	if err != nil {
		return err
	}
	l.settle()
	if l.holds(keys) {
		return nil
	}
	return explain(name, probe(keys))
}

// Set changes the hotkey in the background. The old one works until the new one does.
// Setting the same keys again is a second try if another program had them.
func (l *Listener) Set(name string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	before := l.latest
	if before != nil && before.name == name && !errors.Is(l.problem, errTaken) {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	next := &attempt{name: name, cancel: cancel, done: make(chan struct{}), deadline: time.Now().Add(patience)}
	l.latest = next
	go func() {
		defer close(next.done)
		if before != nil {
			before.cancel()
			<-before.done
		}
		if err := l.bind(ctx, name); ctx.Err() == nil {
			l.record(err)
		}
	}()
}

// Problem says why the keys last set do not work, or returns "".
func (l *Listener) Problem() string {
	l.settle()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.describe()
}

func (l *Listener) describe() string {
	switch {
	case l.problem == nil:
		return ""
	case l.held != nil:
		return fmt.Sprintf("The hotkey is still %s: %v.", l.held.name, l.problem)
	}
	return fmt.Sprintf("No hotkey: %v.", l.problem)
}

func (l *Listener) settle() {
	l.mutex.Lock()
	latest := l.latest
	l.mutex.Unlock()
	if latest != nil {
		select {
		case <-latest.done:
		case <-time.After(time.Until(latest.deadline)):
		}
	}
}

func (l *Listener) holds(keys combination) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.held != nil && l.held.keys == keys
}

func (l *Listener) bind(ctx context.Context, name string) error {
	keys, err := parse(name)
	if err != nil || l.holds(keys) {
		return err
	}
	release, err := register(ctx, keys, l.pressed)
	if err != nil {
		return explain(name, err)
	}
	l.mutex.Lock()
	old := l.held
	l.held = &binding{name, keys, release}
	l.mutex.Unlock()
	if old != nil {
		old.release()
	}
	l.log("Press " + name + " to ask")
	return nil
}

func (l *Listener) record(problem error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	before := l.describe()
	if l.problem = problem; problem != nil && l.describe() != before {
		l.log(l.describe())
	}
}

func explain(name string, err error) error {
	if errors.Is(err, errTaken) || errors.Is(err, errNoSuchKey) || errors.Is(err, errDeclined) {
		return fmt.Errorf("%s %w; choose other keys", name, err)
	}
	return err
}

func registerBriefly(keys combination) error {
	release, err := register(context.Background(), keys, func() {})
	if err == nil {
		release()
	}
	return err
}
