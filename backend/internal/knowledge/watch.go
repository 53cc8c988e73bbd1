package knowledge

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"osagent/backend/protocol"
)

const (
	// settleTime lets a save finish. Files that never rest are indexed in a twentieth of the time, or once a minute.
	settleTime, restFactor, longestRest = 300 * time.Millisecond, 20, time.Minute
	// trusted is how long a watch is believed. It hears nothing of what other computers write to a share.
	trusted = time.Minute
	// patience is how long a search waits for the index to catch up.
	patience = 3 * time.Second
)

// watches says whether a system's folders are watched. On macOS a watch opens every file in
// the folder, placeholders too. On Windows one keeps the folders above it from being renamed.
func watches(system string, top bool) bool { return system == "linux" || system == "windows" && top }

// watch hears of changes in the folders that the last scan entered. A nil one hears nothing.
type watch struct {
	watcher *fsnotify.Watcher
	// whole means that every folder is watched, and stirred that one has changed since the scan began.
	whole, stirred atomic.Bool
	// These belong to the scan.
	entered map[string]bool
	missed  bool
}

// begin returns the function that a scan tells of each folder.
func (w *watch) begin() (entering func(path string, top bool)) {
	if w == nil {
		return func(string, bool) {}
	}
	w.stirred.Store(false)
	w.entered, w.missed = map[string]bool{}, false
	return func(path string, top bool) {
		if w.entered[path] = true; !watches(runtime.GOOS, top) {
			w.missed = true
		} else if err := w.watcher.Add(path); err != nil && !errors.Is(err, fs.ErrPermission) {
			w.missed = true
		}
	}
}

func (w *watch) end(allReached bool) {
	if w == nil {
		return
	}
	for _, path := range w.watcher.WatchList() {
		if !w.entered[path] {
			_ = w.watcher.Remove(path) // it went with its folder, if this fails
		}
	}
	w.whole.Store(allReached && !w.missed)
}

// KeepCurrent has the index follow the folders, and the settings as news tells of them, until Close.
func (b *Base) KeepCurrent(news func() (<-chan protocol.Change, func())) {
	b.spawn(func() {
		changes, stop := news()
		defer stop()
		for b.reconsider(); ; {
			select {
			case change, open := <-changes:
				if !open {
					return
				} else if change.Topic == protocol.SettingsChanged {
					b.reconsider()
				}
			case <-b.ctx.Done():
				return
			}
		}
	})
}

// reconsider starts the watch with the first folder. Without one to spare, each search scans instead.
func (b *Base) reconsider() {
	if settings, _ := b.options.Settings(); len(settings.Folders) > 0 && b.watch.Load() == nil {
		if watcher, err := fsnotify.NewWatcher(); err == nil {
			w := &watch{watcher: watcher}
			if b.watch.Store(w); !b.spawn(func() { b.listen(w) }) {
				_ = watcher.Close()
			}
		}
	}
	b.indexing.request()
}

func (b *Base) listen(w *watch) {
	defer func() { _ = w.watcher.Close() }()
	var settled <-chan time.Time
	for {
		select {
		case event := <-w.watcher.Events:
			if name := filepath.Base(event.Name); isUnseen(name) || event.Op == fsnotify.Write && !isDocument(name) {
				continue
			}
		case <-w.watcher.Errors: // events were lost
		case <-settled:
			settled = nil
			b.indexing.request()
			continue
		case <-b.ctx.Done():
			return
		}
		if w.stirred.Store(true); settled == nil {
			_, took, _ := b.indexing.state()
			settled = time.After(min(max(settleTime, restFactor*took), longestRest))
		}
	}
}

// Freshen has the folders scanned in the background, unless they just were.
func (b *Base) Freshen() {
	if running, _, failure := b.indexing.state(); !running && failure == nil && since(&b.scanned) > trusted {
		b.indexing.request()
	}
}

// CatchUp gives the index a moment to take in what has changed. What it does not get to still counts as waiting.
func (b *Base) CatchUp(ctx context.Context) {
	running, _, failure := b.indexing.state()
	if w := b.watch.Load(); w != nil && w.whole.Load() && !w.stirred.Load() && !running && failure == nil && since(&b.scanned) < trusted {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = b.Update(ctx) // the search tells of a failure
}
