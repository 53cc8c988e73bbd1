package undo

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"osagent/backend/internal/snapshot"
	"osagent/internal/atomicfile"
)

// index is a folder's last checkpoint. It is used only under a lease on the folder.
type index struct {
	root *snapshot.Node
	// file tells whether another process has saved a newer one.
	file os.FileInfo
	used time.Time
}

// mostCached bounds the memory that the service spends on folders that it has left.
const mostCached = 8

// indexes is a file for each folder's index, and a cache of the latest. It is safe for concurrent use.
type indexes struct {
	dir    string
	mutex  sync.Mutex
	cached map[string]*index
}

func (x *indexes) path(folder string) string {
	return filepath.Join(x.dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(folder))))
}

// load takes a damaged index for a missing one.
func (x *indexes) load(folder string) (root *snapshot.Node, found bool) {
	file, err := os.Stat(x.path(folder))
	if err != nil {
		return nil, false
	}
	x.mutex.Lock()
	cached := x.cached[folder]
	x.mutex.Unlock()
	if cached != nil && os.SameFile(cached.file, file) && cached.file.ModTime().Equal(file.ModTime()) {
		root = cached.root
	} else if root, err = readIndex(x.path(folder)); err != nil {
		return nil, false
	}
	if now := time.Now(); now.Sub(file.ModTime()) > time.Hour { // its age decides when it is swept
		_ = os.Chtimes(x.path(folder), now, now)
	}
	x.cache(folder, root, file)
	return root, true
}

// fresh reports whether this process has only just looked at a folder.
func (x *indexes) fresh(folder string) bool {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	cached := x.cached[folder]
	return cached != nil && time.Since(cached.used) < time.Minute
}

func readIndex(path string) (*snapshot.Node, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return snapshot.Decode(data)
}

func (x *indexes) save(folder string, root *snapshot.Node) error {
	path := x.path(folder)
	err := os.MkdirAll(x.dir, 0o700)
	if err == nil {
		err = os.WriteFile(path+".new", snapshot.Encode(root), 0o600)
	}
	if err == nil {
		err = atomicfile.Rename(path+".new", path)
	}
	if err != nil {
		return err
	}
	file, err := os.Stat(path)
	if err == nil {
		x.cache(folder, root, file)
	}
	return err
}

func (x *indexes) cache(folder string, root *snapshot.Node, file os.FileInfo) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.cached[folder] = &index{root: root, file: file, used: time.Now()}
	if len(x.cached) > mostCached {
		oldest := folder
		for other, cached := range x.cached {
			if cached.used.Before(x.cached[oldest].used) {
				oldest = other
			}
		}
		delete(x.cached, oldest)
	}
}

func (x *indexes) files() []aging {
	entries, _ := os.ReadDir(x.dir)
	var all []aging
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			all = append(all, aging{TimeMs: info.ModTime().UnixMilli(), index: filepath.Join(x.dir, entry.Name())})
		}
	}
	return all
}
