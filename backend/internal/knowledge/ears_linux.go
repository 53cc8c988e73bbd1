package knowledge

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// ears has an inotify watch on each folder.
type ears struct{ watcher *fsnotify.Watcher }

func openEars(heard func()) (*ears, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	go func() {
		for open := true; open; {
			var event fsnotify.Event
			select {
			case event, open = <-watcher.Events:
				if name := filepath.Base(event.Name); isUnseen(name) || event.Op == fsnotify.Write && !isDocument(name) {
					continue
				}
			case _, open = <-watcher.Errors: // events were lost
			}
			heard()
		}
	}()
	return &ears{watcher}, nil
}

// shares are the file systems to which others write unheard.
var shares = []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC}

// add reports whether every change in the folder will be heard.
func (e *ears) add(path string, _ bool) bool {
	var system unix.Statfs_t
	if err := errors.Join(e.watcher.Add(path), unix.Statfs(path, &system)); err != nil {
		return errors.Is(err, fs.ErrPermission) // its parent hears when that changes
	}
	return !slices.Contains(shares, uint32(system.Type))
}

func (e *ears) keepOnly(folders map[string]bool) {
	for _, path := range e.watcher.WatchList() {
		if !folders[path] {
			_ = e.watcher.Remove(path) // it went with its folder, if this fails
		}
	}
}

func (e *ears) close() { _ = e.watcher.Close() }
