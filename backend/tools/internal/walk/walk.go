// Package walk visits many files at once, for the tools that find, search and sort them.
package walk

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/internal/report"
)

// FS is what a walk needs. Names are as the model wrote them.
type FS interface {
	Resolve(name string) (string, error)
	Lstat(name string) (fs.FileInfo, error)
	Tree(name string) (fs.FS, error)
}

// Entry is something met on a walk.
type Entry struct {
	fs.DirEntry
	// Path is from the root, with slashes. It is "." for a root that is a file.
	Path string
	// Ignored is set on what ignore files exclude. Such a folder is not entered.
	Ignored bool
}

// IsFile includes the files that Windows marks as irregular because a cloud drive owns them.
func (e Entry) IsFile() bool { return e.Type()&^fs.ModeIrregular == 0 }

// Outcome says what a walk left out. The lists are in order.
type Outcome struct {
	Ignored, Unreadable []string
	TimedOut            bool
}

// Notes words the gaps that are worth telling whatever was found.
func (o Outcome) Notes() []string {
	var notes []string
	if o.TimedOut {
		notes = append(notes, "Stopped after a minute, so this is incomplete; give a narrower path.")
	}
	if len(o.Unreadable) > 0 {
		notes = append(notes, "Could not read "+report.Few(o.Unreadable)+".")
	}
	return notes
}

const (
	timeLimit = time.Minute
	// batchSize lets several workers share one huge folder.
	batchSize = 128
)

// Visitor is called from several goroutines. For a folder, it returns whether to enter.
type Visitor func(ctx context.Context, entry Entry) bool

type walker struct {
	root    Root
	visit   Visitor
	workers chan struct{}
	group   sync.WaitGroup
	mutex   sync.Mutex
	outcome Outcome
}

// Walk visits all below the root, in no fixed order. It follows no link.
func (r Root) Walk(ctx context.Context, visit Visitor) (Outcome, error) {
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	w := &walker{root: r, visit: visit, workers: make(chan struct{}, min(max(runtime.GOMAXPROCS(0), 2), 12))}
	if r.Info.IsDir() {
		w.share(func() { w.enter(limited, ".", r.inherited) })
		w.group.Wait()
	} else {
		visit(limited, Entry{DirEntry: fs.FileInfoToDirEntry(r.Info), Path: "."})
	}
	if ctx.Err() != nil {
		return Outcome{}, errors.New("stopped by the user")
	}
	w.outcome.TimedOut = limited.Err() != nil
	slices.SortFunc(w.outcome.Ignored, Compare)
	slices.SortFunc(w.outcome.Unreadable, Compare)
	return w.outcome, nil
}

// share hands work to an idle worker, or else does it.
func (w *walker) share(work func()) {
	select {
	case w.workers <- struct{}{}:
		w.group.Go(func() {
			defer func() { <-w.workers }()
			work()
		})
	default:
		work()
	}
}

func (w *walker) enter(ctx context.Context, folder string, rules *ignoreRules) {
	entries, err := fs.ReadDir(w.root.Files, folder)
	if err != nil {
		w.record(&w.outcome.Unreadable, w.root.Name(folder))
	}
	prefix := strings.TrimPrefix(folder+"/", "./")
	if w.root.ignoring {
		rules = rules.enter(w.root.Files, prefix, w.root.above+prefix, entries)
	}
	for ; len(entries) > batchSize; entries = entries[batchSize:] {
		batch := entries[:batchSize]
		w.share(func() { w.visitAll(ctx, prefix, batch, rules) })
	}
	w.visitAll(ctx, prefix, entries, rules)
}

func (w *walker) visitAll(ctx context.Context, prefix string, entries []fs.DirEntry, rules *ignoreRules) {
	for _, found := range entries {
		if ctx.Err() != nil {
			return
		}
		entry := Entry{DirEntry: found, Path: prefix + found.Name()}
		entry.Ignored = w.root.ignoring && (isNoise(found.Name()) || rules.ignores(w.root.above+entry.Path, found.Name(), found.IsDir()))
		if entry.Ignored {
			w.record(&w.outcome.Ignored, w.root.Label(entry))
		}
		if w.visit(ctx, entry) && found.IsDir() && !entry.Ignored {
			w.share(func() { w.enter(ctx, entry.Path, rules) })
		}
	}
}

func (w *walker) record(list *[]string, name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	*list = append(*list, name)
}

func isNoise(name string) bool { return name == ".git" || name == "node_modules" }
