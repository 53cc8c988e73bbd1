// Package bell lets one process wake others through a file, so that they need not poll.
package bell

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// Ring wakes everyone who listens at path.
func Ring(path string) error { return os.WriteFile(path, []byte{'\n'}, 0o600) }

// Listen calls heard after each ring, until stop is called.
func Listen(path string, heard func()) (stop func(), err error) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), Ring(path)); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := watcher.Add(path); err != nil {
		return nil, errors.Join(err, watcher.Close())
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for open := true; open; {
			select {
			case _, open = <-watcher.Events:
			case _, open = <-watcher.Errors: // events were lost, so one may have been a ring
			}
			if open {
				heard()
			}
		}
	}()
	return func() {
		_ = watcher.Close()
		<-done
	}, nil
}
