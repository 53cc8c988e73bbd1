package undo

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/store"
	"osagent/backend/protocol"
)

// Within says whose history is meant: one chat's, or else every chat's in one folder.
type Within struct{ Chat, Folder string }

// AnyChat stands for whichever chat a selection's run was in, even one that is gone.
const AnyChat = "-"

// Book is the history as the user meets it: by chat and folder, with the runs' titles.
type Book struct {
	History *History
	Chats   *store.Store
	// Changed is called after files or their history may have changed.
	Changed func()
}

// Undo puts files back. It stops the background jobs in their folders first.
func (b Book) Undo(ctx context.Context, within Within, selection protocol.Selection) (protocol.Restored, error) {
	return b.restore(ctx, within, Request{Selection: selection})
}

// Redo is the reverse of Undo.
func (b Book) Redo(ctx context.Context, within Within, selection protocol.Selection) (protocol.Restored, error) {
	return b.restore(ctx, within, Request{Selection: selection, Redo: true})
}

func (b Book) restore(ctx context.Context, within Within, request Request) (_ protocol.Restored, err error) {
	if request.Path != "" && !filepath.IsAbs(request.Path) {
		return protocol.Restored{}, errors.New("the path must be a full one")
	} else if request.Path != "" { // a link is itself the file that is meant
		request.Path = filepath.Join(sandbox.RealPath(filepath.Dir(request.Path)), filepath.Base(request.Path))
	}
	if request.Chat = within.Chat; within.Chat == "" {
		request.Folder = sandbox.RealPath(within.Folder)
	} else if within.Chat == AnyChat {
		request.Chat, err = b.History.chatOf(request.Selection)
	} else {
		_, err = b.Chats.Chat(within.Chat)
	}
	if err != nil {
		return protocol.Restored{}, err
	}
	defer b.Changed() // one that fails may have done a part
	return b.History.Restore(ctx, request)
}

// Changes returns what a run did to files, and how much of that is undone. Given its
// chat, that includes what its background jobs have done so far.
func (b Book) Changes(ctx context.Context, chatID, runID string) (protocol.Changes, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = b.History.CatchUp(ctx, chatID) // a busy folder is caught up by the step that is at work in it
	return b.History.Changes(runID)
}

// Diff returns what a run did to one file.
func (b Book) Diff(runID, path string) (protocol.FileDiff, error) {
	return b.History.Diff(runID, path)
}

// Operations returns the latest operations that changed a folder, oldest first.
func (b Book) Operations(ctx context.Context, folder string, limit int) ([]protocol.Operation, error) {
	return b.History.Operations(ctx, "", sandbox.RealPath(folder), limit)
}

// PastRuns returns the latest runs that can be undone or redone, latest first: one chat's or, given "", all.
func (b Book) PastRuns(chatID string, limit int) ([]protocol.PastRun, error) {
	runs, err := b.History.Runs(chatID, limit)
	for i, past := range runs {
		title, err := b.Chats.RunTitle(past.Chat, past.Run)
		if errors.Is(err, store.ErrNoChat) {
			runs[i].Chat = ""
		} else if err != nil {
			return nil, err
		}
		runs[i].Title = cmp.Or(title, past.Title)
	}
	return runs, err
}

// Usage returns the room that undo takes.
func (b Book) Usage() (protocol.UndoUsage, error) { return b.History.Usage() }

// Free forgets one run's undo history or, given "", all of it.
func (b Book) Free(runID string) error {
	err := b.History.Free(runID)
	if err == nil {
		b.Changed()
	}
	return err
}
