package folderwatch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/ears"
	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// mostDownloads bounds the names remembered of unfinished downloads.
const mostDownloads = 1000

// watcher follows one automation's folder.
type watcher struct {
	*Keeper
	id      string
	stirred chan struct{}
	stop    context.CancelFunc
	// news is how the keeper last found the automation.
	news *protocol.Automation
	// ears is nil if the system has none to spare. The folder is then only polled.
	ears *ears.Ears

	ledger   *ledger
	arrivals map[string]arrival
	// root is the folder at the last scan, if every change since then would have been heard.
	root snapshot.ID

	mutex     sync.Mutex
	downloads map[string]bool
}

func (w *watcher) stir() {
	select {
	case w.stirred <- struct{}{}:
	default:
	}
}

// notice is the filter of events. A download's growth is of no interest until it has its name.
func (w *watcher) notice(name string, written bool) bool {
	if snapshot.IsDownload(name) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if len(w.downloads) < mostDownloads {
			w.downloads[stem(name)] = true
		}
	}
	return !written || !isPassing(name)
}

func (w *watcher) run(ctx context.Context) {
	if w.ears, _ = ears.Open(w.stir, w.notice); w.ears != nil {
		defer w.ears.Close()
	}
	for ctx.Err() == nil {
		began := time.Now()
		problem, err := w.look(ctx)
		if err != nil {
			w.ledger, w.root = nil, snapshot.ID{}
		}
		if errors.Is(err, errOutdated) {
			w.stir()
		} else if ctx.Err() == nil && !errors.Is(err, automation.ErrPaused) && !errors.Is(err, automation.ErrNoAutomation) {
			if err != nil {
				problem = err.Error()
			}
			if err := w.Book.SetProblem(w.id, problem); err != nil {
				w.Report(fmt.Errorf("watchers: %w", err))
			}
		}
		w.rest(ctx, time.Since(began))
	}
}

// rest waits for a reason to look again. A folder that never rests is looked at for a tenth of the time at most.
func (w *watcher) rest(ctx context.Context, took time.Duration) {
	pause := min(max(w.Settle/4, 9*took), w.poll())
	wait := max(w.poll(), 200*took)
	for _, file := range w.arrivals { // one that stays open, or waits for a long run, is looked at ever more seldom
		wait = min(wait, max(w.Settle/4, time.Since(file.changed)/4))
	}
	earliest := time.After(pause)
	for waiting := true; waiting; {
		select {
		case <-ctx.Done():
			return
		case <-w.stirred:
			waiting = false
		case <-time.After(wait):
			waiting = len(w.arrivals) == 0 && w.stillHeard()
		}
	}
	select {
	case <-ctx.Done():
	case <-earliest:
	}
}

// stillHeard is false once the disk has left or a folder above was renamed, of which no event tells.
func (w *watcher) stillHeard() bool {
	if w.root == (snapshot.ID{}) {
		return false
	}
	now, _ := snapshot.Look(w.ledger.Watch.Folder)
	return now.ID == w.root
}

// load needs no transaction: the revision is read first, so a ledger that was saved meanwhile cannot be saved over.
func (w *watcher) load() (err error) {
	if stored, err := storedRevision(w.Book.DB, w.id); err != nil || w.ledger != nil && w.ledger.Revision == stored && len(w.ledger.edited) == 0 {
		return err
	}
	if w.ledger, err = loadLedger(w.Book.DB, w.id); err == nil && w.ledger.Revision == 0 {
		return automation.ErrNoAutomation
	}
	return err
}

func (w *watcher) scan() (*scan, error) {
	entered, heard := map[string]bool{}, w.ears != nil
	s, err := scanFolder(w.ledger.Watch, w.Hidden(), w.ledger.Mount, func(path string, top bool) {
		entered[path], heard = true, w.ears != nil && w.ears.Add(path, top) && heard
	})
	if w.ears != nil {
		w.ears.KeepOnly(entered)
	}
	if w.root = (snapshot.ID{}); heard && len(s.unlisted) == 0 {
		w.root = s.root.ID
	}
	for _, name := range s.downloads {
		w.notice(name, false)
	}
	return s, err
}

// look scans the folder, takes as seen what needs no run, and sets one off if it is time.
func (w *watcher) look(ctx context.Context) (problem string, err error) {
	if err := w.load(); err != nil {
		return "", err
	}
	began, l := time.Now(), w.ledger
	s, err := w.scan()
	if err != nil {
		clear(w.arrivals)
		return "", err
	}
	stems := map[string]bool{}
	for name := range l.files {
		stems[stem(name)] = true
	}
	// Asked after the scan, so that whatever wrote its files is either still at work or on record.
	unrecorded, err := w.History.Unrecorded(ctx, s.watch.Folder, func(chat string) bool { return w.WatcherOf(chat) != "" })
	if w.track(s, l.unseen(s)); err != nil || unrecorded {
		return s.problem(), err // the next look loads what was stored
	}
	upstream, err := w.sift(s, stems)
	if err != nil {
		return "", err
	}
	if len(upstream) == 0 { // or else the history is needed again, to tell where those files came from
		l.JudgedMs = began.UnixMilli()
	}
	if due := w.due(s, began); len(due) > 0 {
		if problem, err = w.fire(s, due, upstream, began); problem != "" || err != nil {
			return problem, err
		}
	}
	if len(l.edited) > 0 || l.Mount != s.mount {
		l.Mount = s.mount
		err = w.Book.DB.Transaction(l.save)
	}
	return s.problem(), err
}
