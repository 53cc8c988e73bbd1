package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/internal/bell"
	"osagent/backend/internal/browser"
	"osagent/backend/internal/feed"
	"osagent/backend/internal/hooks"
	"osagent/backend/internal/jobs"
	"osagent/backend/internal/knowledge"
	"osagent/backend/internal/news"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/receipt"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shell"
	"osagent/backend/internal/skills"
	"osagent/backend/internal/store"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// chat is a chat in memory. Its methods need mutex, unless they say otherwise.
//
// Only the holder of the chat's file lock appends to its log, and it holds the lock
// for as long as a run advances. So a running chat whose lock is free has crashed.
type chat struct {
	id, folder, session string
	// These are as in protocol.Chat.
	agent, memoryOf, automation string
	fromOutside                 bool
	// usersOwn means that no program or automation began the chat.
	usersOwn bool
	// fence is the chat's sandbox before any setting or grant.
	fence   sandbox.Policy
	store   *store.Store
	history *undo.History
	news    *news.Hub
	skills  func() skills.Shelf
	trace   func(chat string, log transcript.Log, status protocol.RunStatus)
	jobs    *jobs.List
	shell   *shell.Shell
	hooks   *hooks.Session
	browser browser.Browser
	feed    feed.Feed

	// These are under the engine's mutex. An unattended chat is unloaded as soon as it is unused, with its jobs.
	unattended bool
	users      int
	unused     *time.Timer

	mutex sync.Mutex
	log   transcript.Log
	// queue is what the store held when it was last read.
	queue []protocol.Message
	// active is set while a run advances in this process.
	active  *run
	deleted bool
}

func (c *chat) append(run string, records ...protocol.Record) error {
	return c.saved(c.store.Continue(c.id, run, c.log.LastSeq(), records...))
}

// saved takes in the entries that this process has just stored.
func (c *chat) saved(entries []protocol.Entry, err error) error {
	before := c.log.State()
	if c.publish(entries); c.log.State() != before {
		c.announceState()
	}
	c.hooks.Follow(c.log, entries)
	return err
}

func (c *chat) announceState() {
	if stored, err := c.store.Chat(c.id); err == nil {
		c.news.Publish(c.log.Change(stored))
	}
}

func (c *chat) publish(entries []protocol.Entry) {
	for _, entry := range entries {
		c.log = c.log.With(entry)
		c.feed.Publish(entry)
	}
}

// refresh reads what other processes have appended.
func (c *chat) refresh() error {
	entries, err := c.store.Entries(c.id, c.log.LastSeq())
	if c.publish(entries); err != nil || c.log.State() == protocol.Idle && len(c.queue) == 0 {
		return err
	}
	return c.readQueue()
}

func (c *chat) lastRunID() string { return c.log[len(c.log)-1].Run }

// endRun closes the last run, with the messages that it never got to, and a receipt if it used tools.
func (c *chat) endRun(end protocol.RunEnded, shortfalls ...string) error {
	records := c.log.Closing()
	if len(c.queue) > 0 {
		if _, err := c.dequeue(records...); err != nil {
			return err
		}
		records = nil
	}
	if end.Status == protocol.Interrupted { // a step that a crash cut short is not on record yet
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = c.history.CatchUp(ctx, c.id) // a busy folder is caught up by the step that is at work in it
	}
	changes, err := c.history.Changes(c.lastRunID())
	if summary, needed := receipt.Of(c.log.LastRun(), changes, shortfalls); needed {
		if err != nil {
			summary.Irreversible = append(summary.Irreversible, "Perhaps everything: "+err.Error())
		}
		summary.Citations = knowledge.Citations(c.log.LastRun())
		records = append(records, summary)
	}
	c.history.Finish(c.lastRunID())
	ending := slices.Clip(c.log)
	for _, record := range records {
		ending = append(ending, protocol.Entry{Run: c.lastRunID(), Time: c.log[len(c.log)-1].Time, Body: protocol.Tagged[protocol.Record]{Value: record}})
	}
	c.trace(c.id, ending, end.Status) // first, so that whoever sees the end finds it
	if err := c.append(c.lastRunID(), append(records, end)...); err != nil {
		return err
	}
	_ = c.skills().Count(c.id, c.log.LastRun()) // a count is not worth failing the run for
	return nil
}

func (c *chat) album() picture.Album { return picture.Album(filepath.Join(c.session, "images")) }

func (c *chat) outputDir() string { return filepath.Join(c.session, "output") }

// claim takes the file lock, and closes a run that a dead process left open.
// Patience covers another process that is just letting go.
func (c *chat) claim(patience time.Duration) (*flock.Flock, error) {
	if c.active != nil {
		return nil, ErrBusy
	}
	if err := os.MkdirAll(c.session, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.session, ".lock"))
	locked, err := lock.TryLock()
	for deadline := time.Now().Add(patience); !locked && err == nil && time.Now().Before(deadline); locked, err = lock.TryLock() {
		time.Sleep(10 * time.Millisecond)
	}
	if !locked {
		return nil, errors.Join(errElsewhere, err)
	}
	if err = c.refresh(); err == nil && c.log.State() == protocol.Running {
		err = c.endRun(protocol.RunEnded{Status: protocol.Interrupted})
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func (c *chat) bellPath() string { return filepath.Join(c.session, ".bell") }

// wakeOthers tells other processes' watchers that an idle or waiting chat has
// changed. If it fails, they catch up when they next act on the chat.
func (c *chat) wakeOthers() { _ = bell.Ring(c.bellPath()) }

func (c *chat) runsElsewhere() bool { return c.active == nil && c.log.State() == protocol.Running }

// catchUp brings the log up to date for a reader, crashes included.
func (c *chat) catchUp() error {
	if err := c.refresh(); err != nil || !c.runsElsewhere() {
		return err
	}
	lock, err := c.claim(0)
	if errors.Is(err, errElsewhere) {
		return nil
	} else if err != nil {
		return err
	}
	return lock.Close()
}

// removeFiles deletes the chat's own folder, except for work left in its scratch
// workspace. It does not need the mutex.
func (c *chat) removeFiles() {
	for _, name := range []string{"tmp", "output", "images", "artifacts", "attachments", ".lock", ".folder", ".bell"} {
		_ = os.RemoveAll(filepath.Join(c.session, name))
	}
	_ = os.Remove(filepath.Join(c.session, "workspace"))
	_ = os.Remove(c.session)
}

// removeSession deletes the chat's own folder with all that is in it.
func (c *chat) removeSession() error {
	if err := datadir.RemoveAll(c.session); err != nil {
		return fmt.Errorf("the chat is deleted, but not all of its files: %w", err)
	}
	return nil
}
