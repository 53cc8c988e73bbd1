package ears

import (
	"errors"

	"golang.org/x/sys/unix"
)

// mostWatched leaves open files for the rest of the program.
const mostWatched = 2000

// Ears has a kqueue watch on each folder. fsnotify would open every file too, placeholders included.
type Ears struct {
	queue   int
	folders map[string]int
}

// Open calls heard after a change.
func Open(heard func(), _ Filter) (*Ears, error) {
	queue, err := unix.Kqueue()
	if err != nil {
		return nil, err
	}
	if _, err := unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD}}, nil, nil); err != nil {
		return nil, errors.Join(err, unix.Close(queue))
	}
	go func() {
		defer func() { _ = unix.Close(queue) }()
		for events := make([]unix.Kevent_t, 1); ; {
			switch count, err := unix.Kevent(queue, nil, events, nil); {
			case errors.Is(err, unix.EINTR):
			case err != nil || count > 0 && events[0].Filter == unix.EVFILT_USER:
				return
			default:
				heard()
			}
		}
	}()
	return &Ears{queue: queue, folders: map[string]int{}}, nil
}

// Add reports false, since a folder tells of files that come, go or are replaced, but not of one written in place.
func (e *Ears) Add(path string, _ bool) bool {
	old, watched := e.folders[path]
	if !watched && len(e.folders) >= mostWatched {
		return false
	}
	// It is opened anew, since another folder may have taken the name.
	folder, err := unix.Open(path, unix.O_EVTONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	const changes = unix.NOTE_WRITE | unix.NOTE_DELETE | unix.NOTE_RENAME | unix.NOTE_REVOKE
	_, _ = unix.Kevent(e.queue, []unix.Kevent_t{{Ident: uint64(folder), Filter: unix.EVFILT_VNODE, Flags: unix.EV_ADD | unix.EV_CLEAR, Fflags: changes}}, nil, nil)
	if e.folders[path] = folder; watched {
		_ = unix.Close(old)
	}
	return false
}

// KeepOnly stops listening to all other folders.
func (e *Ears) KeepOnly(folders map[string]bool) {
	for path, folder := range e.folders {
		if !folders[path] {
			_ = unix.Close(folder)
			delete(e.folders, path)
		}
	}
}

// Close stops listening.
func (e *Ears) Close() {
	e.KeepOnly(nil)
	_, _ = unix.Kevent(e.queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
}
