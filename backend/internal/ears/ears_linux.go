package ears

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// Ears has an inotify watch on each folder.
type Ears struct{ watcher *fsnotify.Watcher }

// Open calls heard after a change that matters.
func Open(heard func(), matters Filter) (*Ears, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	go func() {
		for open := true; open; {
			var event fsnotify.Event
			select {
			case event, open = <-watcher.Events:
				if !matters(filepath.Base(event.Name), event.Op == fsnotify.Write) {
					continue
				}
			case _, open = <-watcher.Errors: // events were lost
			}
			heard()
		}
	}()
	return &Ears{watcher}, nil
}

// shares are the file systems to which others write unheard.
var shares = []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC}

// Add reports whether every change in the folder will be heard.
func (e *Ears) Add(path string, _ bool) bool {
	if err := e.watcher.Add(path); err != nil {
		return errors.Is(err, fs.ErrPermission) // its parent hears when that changes
	}
	return IsLocal(path)
}

// IsLocal reports whether a path is on a disk that only this system writes to.
func IsLocal(path string) bool {
	var system unix.Statfs_t
	return unix.Statfs(path, &system) == nil && !slices.Contains(shares, uint32(system.Type))
}

// KeepOnly stops listening to all other folders.
func (e *Ears) KeepOnly(folders map[string]bool) {
	for _, path := range e.watcher.WatchList() {
		if !folders[path] {
			_ = e.watcher.Remove(path) // it went with its folder, if this fails
		}
	}
}

// Close stops listening.
func (e *Ears) Close() { _ = e.watcher.Close() }
