package knowledge

import (
	"context"
	"sync/atomic"
	"time"

	"osagent/backend/internal/ears"
	"osagent/backend/protocol"
)

const (
	// settleTime lets a save finish. Files that never rest are indexed in a twentieth of the time, or once a minute.
	settleTime, restFactor, longestRest = 300 * time.Millisecond, 20, time.Minute
	// recently is how old a scan may be before a use of the index starts another. No watch hears of a drive leaving.
	recently = time.Minute
)

// A search waits so long for the index to catch up, and then for the vectors of a file that has just changed.
var patience, vectorPatience = 3 * time.Second, time.Second

// watch hears of changes in the folders that the last scan entered. A nil one hears nothing.
type watch struct {
	ears *ears.Ears
	// whole means that no change can go unheard, and stirred that one was heard since the scan began.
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
		w.entered[path] = true
		w.missed = !w.ears.Add(path, top) || w.missed
	}
}

func (w *watch) end(allReached bool) {
	if w != nil {
		w.ears.KeepOnly(w.entered)
		w.whole.Store(allReached && !w.missed)
	}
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

// reconsider starts the watch with the first folder.
func (b *Base) reconsider() {
	if settings, _ := b.options.Settings(); len(settings.Folders) > 0 && b.watch.Load() == nil {
		b.startWatch()
	}
	b.indexing.request()
}

// startWatch does nothing if the system has no watch to spare. Each search then scans instead.
func (b *Base) startWatch() {
	w, heard := &watch{}, make(chan struct{}, 1)
	var err error
	w.ears, err = ears.Open(func() {
		w.stirred.Store(true)
		select {
		case heard <- struct{}{}:
		default:
		}
	}, func(name string, written bool) bool { return !isUnseen(name) && (!written || isDocument(name)) })
	if err != nil {
		return
	}
	b.watch.Store(w)
	b.spawn(func() {
		var settled <-chan time.Time
		for {
			select {
			case <-heard:
				if _, took, _ := b.indexing.state(); settled == nil {
					settled = time.After(min(max(settleTime, restFactor*took), longestRest))
				}
			case <-settled:
				settled = nil
				b.indexing.request()
			case <-b.ctx.Done():
				return
			}
		}
	})
}

// Freshen has the folders scanned in the background, unless they recently were.
func (b *Base) Freshen() {
	if running, _, failure := b.indexing.state(); !running && failure == nil && since(&b.scanned) > recently {
		b.indexing.request()
	}
}

// CatchUp gives the index a moment to take in what has changed. What it does not get to still counts as waiting.
func (b *Base) CatchUp(ctx context.Context) {
	running, _, failure := b.indexing.state()
	if w := b.watch.Load(); w != nil && w.whole.Load() && !w.stirred.Load() && !running && failure == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = b.Update(ctx) // a search, like an Overview, tells of a failure
}
