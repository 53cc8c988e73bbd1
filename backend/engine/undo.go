package engine

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

// Within says whose history is meant: one chat's, or else every chat's in one folder.
type Within struct{ Chat, Folder string }

// AnyChat stands for whichever chat a selection's run was in, even one that is gone.
const AnyChat = "-"

func (e *Engine) undoLimits() undo.Limits {
	settings, err := e.settings()
	if err != nil {
		settings = config.Default()
	}
	bytes, set := func(megabytes int) int64 { return int64(megabytes) << 20 }, settings.Undo
	return undo.Limits{
		File: bytes(set.MaxFileMB), Folder: bytes(set.MaxFolderMB), Quota: bytes(set.QuotaMB), Floor: bytes(set.MinFreeMB),
		Keep: time.Duration(set.KeepDays) * 24 * time.Hour,
	}
}

// prepareDelay lets the first request leave ahead of the work of a first checkpoint.
const prepareDelay = 100 * time.Millisecond

// prepareUndo starts a folder's first checkpoint. If it fails, the first step that writes says why.
func (e *Engine) prepareUndo(folder string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.ctx.Err() != nil {
		return
	}
	e.runs.Go(func() {
		select {
		case <-e.ctx.Done():
			return
		case <-time.After(prepareDelay):
		}
		settings, err := e.settings()
		if err != nil || settings.Tools.Policy == config.PolicyOff || settings.Tools.Policy == config.PolicyReadOnly {
			return
		}
		_ = e.history.Prepare(e.ctx, undo.Area{Folders: []string{folder}, Hidden: sandbox.Policy{Home: e.home, Data: e.dir}.Hidden()})
	})
}

// Undo puts files back. It stops the background jobs in their folders first.
func (e *Engine) Undo(ctx context.Context, within Within, selection protocol.Selection) (protocol.Restored, error) {
	return e.restore(ctx, within, undo.Request{Selection: selection})
}

// Redo is the reverse of Undo.
func (e *Engine) Redo(ctx context.Context, within Within, selection protocol.Selection) (protocol.Restored, error) {
	return e.restore(ctx, within, undo.Request{Selection: selection, Redo: true})
}

func (e *Engine) restore(ctx context.Context, within Within, request undo.Request) (_ protocol.Restored, err error) {
	if request.Path != "" && !filepath.IsAbs(request.Path) {
		return protocol.Restored{}, errors.New("the path must be a full one")
	} else if request.Path != "" { // a link is itself the file that is meant
		request.Path = filepath.Join(sandbox.RealPath(filepath.Dir(request.Path)), filepath.Base(request.Path))
	}
	if request.Chat = within.Chat; within.Chat == "" {
		request.Folder = sandbox.RealPath(within.Folder)
	} else if within.Chat == AnyChat {
		request.Chat, err = e.history.ChatOf(request.Selection)
	} else {
		_, err = e.store.Chat(within.Chat)
	}
	if err != nil {
		return protocol.Restored{}, err
	}
	defer e.news.Changed(protocol.FilesChanged) // one that fails may have done a part
	return e.history.Restore(ctx, request)
}

// Changes returns what a run did to files, and how much of that is undone. Given its
// chat, that includes what its background jobs have done so far.
func (e *Engine) Changes(ctx context.Context, chatID, runID string) (protocol.Changes, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = e.history.CatchUp(ctx, chatID) // a busy folder is caught up by the step that is at work in it
	return e.history.Changes(runID)
}

// Diff returns what a run did to one file.
func (e *Engine) Diff(runID, path string) (protocol.FileDiff, error) {
	return e.history.Diff(runID, path)
}

// Operations returns the latest operations that changed a folder, oldest first.
func (e *Engine) Operations(ctx context.Context, folder string, limit int) ([]protocol.Operation, error) {
	return e.history.Operations(ctx, "", sandbox.RealPath(folder), limit)
}

// PastRuns returns the latest runs that can be undone or redone, latest first: one chat's or, given "", all.
func (e *Engine) PastRuns(chatID string, limit int) ([]protocol.PastRun, error) {
	runs, err := e.history.Runs(chatID, limit)
	for i, past := range runs {
		title, err := e.store.RunTitle(past.Chat, past.Run)
		if errors.Is(err, ErrNoChat) {
			runs[i].Chat = ""
		} else if err != nil {
			return nil, err
		}
		runs[i].Title = cmp.Or(title, past.Title)
	}
	return runs, err
}

// UndoUsage returns the room that undo takes.
func (e *Engine) UndoUsage() (protocol.UndoUsage, error) { return e.history.Usage() }

// FreeUndo forgets one run's undo history or, given "", all of it.
func (e *Engine) FreeUndo(runID string) error {
	return e.announce(protocol.FilesChanged, e.history.Free(runID))
}

// StopJob kills one of a chat's background jobs.
func (e *Engine) StopJob(chatID string, job int) error {
	return e.with(chatID, func(c *chat) error { return c.jobs.Stop(job) })
}
