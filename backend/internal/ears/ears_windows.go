package ears

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Ears has one watch on each added folder, for all below it. fsnotify would hold
// every folder open, which keeps those above it from being renamed.
type Ears struct {
	heard func()
	// stops has the event that ends each watch.
	stops map[string]windows.Handle
}

// Open calls heard after a change.
func Open(heard func(), _ Filter) (*Ears, error) {
	return &Ears{heard: heard, stops: map[string]windows.Handle{}}, nil
}

// Add reports false, since Windows tells of a write only once it leaves the cache.
func (e *Ears) Add(path string, top bool) bool {
	if !top {
		return false
	}
	e.remove(path) // another folder may have taken the name
	drive, err := windows.UTF16PtrFromString(filepath.VolumeName(path) + `\`)
	if err != nil || windows.GetDriveType(drive) == windows.DRIVE_REMOVABLE { // a watch would keep it from being ejected
		return false
	}
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME | windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	watch, err := windows.FindFirstChangeNotification(path, true, changes)
	if err != nil {
		return false
	}
	stop, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		_ = windows.FindCloseChangeNotification(watch)
		return false
	}
	e.stops[path] = stop
	go e.listen(watch, stop)
	return false
}

func (e *Ears) listen(watch, stop windows.Handle) {
	for {
		if which, err := windows.WaitForMultipleObjects([]windows.Handle{stop, watch}, false, windows.INFINITE); err != nil || which == windows.WAIT_OBJECT_0 {
			break
		}
		if e.heard(); windows.FindNextChangeNotification(watch) != nil {
			break
		}
	}
	_ = windows.FindCloseChangeNotification(watch)
	_, _ = windows.WaitForSingleObject(stop, windows.INFINITE) // remove has yet to use it
	_ = windows.CloseHandle(stop)
}

func (e *Ears) remove(path string) {
	if stop, watched := e.stops[path]; watched {
		_ = windows.SetEvent(stop)
		delete(e.stops, path)
	}
}

// KeepOnly stops listening to all other folders.
func (e *Ears) KeepOnly(folders map[string]bool) {
	for path := range e.stops {
		if !folders[path] {
			e.remove(path)
		}
	}
}

// Close stops listening.
func (e *Ears) Close() { e.KeepOnly(nil) }
