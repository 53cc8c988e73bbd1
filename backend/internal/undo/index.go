package undo

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"osagent/backend/internal/snapshot"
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

func (h *History) indexDir() string { return filepath.Join(h.dir, "folders") }

func (h *History) indexPath(folder string) string {
	return filepath.Join(h.indexDir(), fmt.Sprintf("%.16x", sha256.Sum256([]byte(folder))))
}

// loadIndex takes a damaged index for a missing one.
func (h *History) loadIndex(folder string) (root *snapshot.Node, found bool) {
	file, err := os.Stat(h.indexPath(folder))
	if err != nil {
		return nil, false
	}
	h.mutex.Lock()
	cached := h.indexes[folder]
	h.mutex.Unlock()
	if cached != nil && os.SameFile(cached.file, file) && cached.file.ModTime().Equal(file.ModTime()) {
		root = cached.root
	} else if root, err = readIndex(h.indexPath(folder)); err != nil {
		return nil, false
	}
	if now := time.Now(); now.Sub(file.ModTime()) > time.Hour { // its age decides when it is swept
		_ = os.Chtimes(h.indexPath(folder), now, now)
	}
	h.cache(folder, root, file)
	return root, true
}

// fresh reports whether this process has only just looked at a folder.
func (h *History) fresh(folder string) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	cached := h.indexes[folder]
	return cached != nil && time.Since(cached.used) < time.Minute
}

func readIndex(path string) (*snapshot.Node, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return snapshot.Decode(data)
}

func (h *History) saveIndex(folder string, root *snapshot.Node) error {
	path := h.indexPath(folder)
	err := os.MkdirAll(h.indexDir(), 0o700)
	if err == nil {
		err = os.WriteFile(path+".new", snapshot.Encode(root), 0o600)
	}
	if err == nil {
		err = os.Rename(path+".new", path)
	}
	if err != nil {
		return err
	}
	file, err := os.Stat(path)
	if err == nil {
		h.cache(folder, root, file)
	}
	return err
}

func (h *History) cache(folder string, root *snapshot.Node, file os.FileInfo) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.indexes[folder] = &index{root: root, file: file, used: time.Now()}
	if len(h.indexes) > mostCached {
		oldest := folder
		for other, cached := range h.indexes {
			if cached.used.Before(h.indexes[oldest].used) {
				oldest = other
			}
		}
		delete(h.indexes, oldest)
	}
}
