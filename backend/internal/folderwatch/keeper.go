package folderwatch

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

// UsualSettle is long enough for a program's pause between two writes.
const UsualSettle = 2 * time.Second

// Keeper follows the folders of all watchers that are not paused. A data folder has at most one.
type Keeper struct {
	Folders
	Book    automation.Book
	History *undo.History
	// WatcherOf returns the id of the watcher whose run began a chat, or "".
	WatcherOf func(chat string) string
	// Settle is how long a file must stay as it is. The other waits are multiples of it.
	Settle time.Duration
	// Report is told of failures that belong to no watcher.
	Report func(error)
}

// poll is how often a folder is looked at if its changes may go unheard.
func (k *Keeper) poll() time.Duration { return 5 * k.Settle }

// longestBurst is how long a finished file waits while more keep coming.
func (k *Keeper) longestBurst() time.Duration { return 15 * k.Settle }

// Run works until ctx ends. Changes is the engine's news.
func (k *Keeper) Run(ctx context.Context, changes <-chan protocol.Change) {
	var group sync.WaitGroup
	defer group.Wait()
	watchers := map[string]*watcher{}
	for ctx.Err() == nil {
		var again <-chan time.Time
		if err := k.follow(ctx, watchers, &group); err != nil && ctx.Err() == nil {
			k.Report(fmt.Errorf("watchers: %w", err))
			again = time.After(k.poll())
		}
		automation.AwaitNews(ctx, changes, again, protocol.AutomationsChanged)
	}
}

// follow starts and stops watchers, and stirs those that were changed or whose run has moved on.
func (k *Keeper) follow(ctx context.Context, watchers map[string]*watcher, group *sync.WaitGroup) error {
	all, err := k.Book.List(protocol.WatchOrigin)
	if err != nil {
		return err
	}
	active := map[string]bool{}
	for _, found := range all {
		if active[found.ID] = !found.Paused; found.Paused {
			continue
		}
		w := watchers[found.ID]
		if w == nil {
			w = &watcher{Keeper: k, id: found.ID, stirred: make(chan struct{}, 1), downloads: map[string]bool{}}
			var own context.Context
			own, w.stop = context.WithCancel(ctx)
			watchers[found.ID] = w
			group.Go(func() { w.run(own) })
		}
		if w.news != nil && !reflect.DeepEqual(*w.news, found) {
			w.stir()
		}
		w.news = &found
	}
	for id, w := range watchers {
		if !active[id] {
			w.stop()
			delete(watchers, id)
		}
	}
	return nil
}

// lineOf returns the watcher whose run began a chat, and those whose work led to its last run.
func (k *Keeper) lineOf(chat string) ([]string, error) {
	row := folderRow{AutomationID: k.WatcherOf(chat)}
	if row.AutomationID == "" {
		return nil, nil
	}
	err := k.Book.DB.Find(&row).Error
	return append(row.Upstream, row.AutomationID), err
}

// lastWork returns when a watcher's run was last at work.
func (k *Keeper) lastWork() (last time.Time, err error) {
	last = time.Unix(0, 0)
	all, err := k.Book.List(protocol.WatchOrigin)
	for _, found := range all {
		if run := found.Last; run != nil && run.State == protocol.RunWorking {
			return time.Now(), err
		} else if run != nil && run.Ended.After(last) {
			last = run.Ended
		}
	}
	return last, err
}
