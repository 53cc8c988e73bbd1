package folderwatch

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"osagent/backend/internal/automation"
)

const (
	// mostInRun is how many files one run is given. The rest wait for the next.
	mostInRun = 5000
	// mostEchoes is how many runs in a row may be on files that appeared while a watcher was at work.
	mostEchoes = 10
)

// arrival is a file that waits for its run.
type arrival struct {
	stamp
	// appeared is when it was first found, and changed when it was first found as it is.
	appeared, changed time.Time
}

func (w *watcher) track(s *scan, unseen []string) {
	now, arrivals := time.Now(), make(map[string]arrival, len(unseen))
	for _, name := range unseen {
		file, known := w.arrivals[name]
		if !known {
			file.appeared = now
		}
		if current := stampOf(s.files[name]); !known || file.stamp != current {
			file.stamp, file.changed = current, now
		}
		arrivals[name] = file
	}
	w.arrivals = arrivals
}

// sift takes as seen what an undo, a redo or this watcher's runs have left, directly or through other watchers.
// For each file that is only other watchers' work, it returns those.
func (w *watcher) sift(s *scan, stems map[string]bool) (upstream map[string][]string, err error) {
	if len(w.arrivals) == 0 {
		return nil, nil
	}
	judged := time.UnixMilli(w.ledger.JudgedMs)
	touches, err := w.History.Touches(s.watch.Folder, judged)
	if err != nil {
		return nil, err
	}
	w.mutex.Lock()
	known := evidence{judged: judged, stems: stems, downloads: maps.Clone(w.downloads)}
	w.mutex.Unlock()
	upstream, lines := map[string][]string{}, map[string][]string{"": nil}
	for name := range w.arrivals {
		by := known.authorOf(name, s.files[name], w.ledger.files[name], touches[s.path(name)])
		if by.fetched != nil {
			if err := w.History.Disown(*by.fetched); err != nil {
				return nil, err
			}
		}
		if _, traced := lines[by.chat]; !traced {
			if lines[by.chat], err = w.lineOf(by.chat); err != nil {
				return nil, err
			}
		}
		if line := lines[by.chat]; by.restored || slices.Contains(line, w.id) {
			file := seenAs(s.files[name])
			file.doubtful = by.doubtful
			w.ledger.put(name, file)
			delete(w.arrivals, name)
		} else if len(line) > 0 {
			upstream[name] = line
		}
	}
	return upstream, nil
}

// due returns the files for a run, or none while a burst goes on. A file that is still growing holds up no other for long.
// A file has been quiet only up to the start of the scan, however long ago that is.
func (w *watcher) due(s *scan, began time.Time) []string {
	var ready []string
	bursting, overdue := false, false
	for name, file := range w.arrivals {
		if quiet := began.Sub(file.changed); quiet >= w.Settle {
			ready, overdue = append(ready, name), overdue || quiet >= w.longestBurst() && !s.standsIn(name)
		} else if began.Sub(file.appeared) < 2*w.Settle {
			bursting = true
		}
	}
	if bursting && !overdue {
		return nil
	}
	slices.Sort(ready)
	return ready
}

// isEcho reports whether all the files came while a watcher was at work. One in a folder that was
// moved here has no time of its own that shows when it came, so the time when it was found counts too.
func (w *watcher) isEcho(s *scan, names []string) (bool, error) {
	worked, err := w.lastWork()
	return !slices.ContainsFunc(names, func(name string) bool {
		return s.files[name].Changed > worked.UnixNano() || w.arrivals[name].changed.Sub(worked) > time.Minute
	}), err
}

func (w *watcher) fire(s *scan, due []string, upstream map[string][]string, began time.Time) (problem string, err error) {
	if busy, err := w.Book.Busy(w.id); err != nil || busy {
		return "", err
	}
	if due = s.finished(due); len(due) == 0 {
		return "", nil
	}
	due = due[:min(len(due), mostInRun)]
	l := w.ledger
	switch echo, err := w.isEcho(s, due); {
	case err != nil:
		return "", err
	case !echo:
		l.Echoes = 0
	case l.Echoes >= mostEchoes:
		return fmt.Sprintf("it waits, since its last %d runs may have set each other off; Run now, or a new file, lets it go on", mostEchoes), nil
	default:
		l.Echoes++
	}
	l.Upstream = nil
	var added, changed, doubtful []string
	for _, name := range due {
		if _, known := l.files[name]; known {
			changed = append(changed, name)
		} else {
			added = append(added, name)
		}
		l.put(name, seenAs(s.files[name]))
		l.Upstream = slices.Compact(slices.Sorted(slices.Values(append(l.Upstream, upstream[name]...))))
		delete(upstream, name)
	}
	for name, file := range l.files {
		if file.doubtful {
			file.doubtful, doubtful = false, append(doubtful, name)
			l.put(name, file)
		}
	}
	if slices.Sort(doubtful); len(upstream) == 0 {
		l.JudgedMs = began.UnixMilli()
	}
	firing := automation.Firing{Also: l.save}
	firing.Cause, firing.Event = describe(s.watch.Folder, added, changed, doubtful)
	if _, err := w.Book.Fire(w.id, firing); err != nil {
		return "", err
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	clear(w.downloads)
	for _, name := range due {
		delete(w.arrivals, name)
	}
	return "", nil
}
