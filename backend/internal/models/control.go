package models

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
)

// Errors that a front door may want to word for itself.
var (
	errNoDownload = fault.New(fault.Missing, "there is no such download; it may have finished")
	ErrPaused     = errors.New("the download was paused")
)

const (
	pollInterval = 100 * time.Millisecond
	pauseTimeout = 30 * time.Second
)

func (l *Library) unfinished() (downloads []download) {
	root := filepath.Join(l.dir.Models(), downloadsFolder)
	folders, _ := os.ReadDir(root)
	for _, folder := range folders {
		var o order
		data, err := os.ReadFile(filepath.Join(root, folder.Name(), orderFile))
		if err == nil && json.Unmarshal(data, &o) == nil && (o.Model == nil || len(o.Model.Parts) > 0) && o.id() == folder.Name() {
			downloads = append(downloads, l.download(o))
		}
	}
	return downloads
}

func (l *Library) find(id string) (download, error) {
	for _, d := range l.unfinished() {
		if d.id() == id {
			return d, nil
		}
	}
	return download{}, errNoDownload
}

// Downloads lists the unfinished downloads of all processes.
func (l *Library) Downloads() []protocol.Download {
	list := []protocol.Download{}
	for _, d := range l.unfinished() {
		list = append(list, d.describe())
	}
	return list
}

// Run finishes a download, or waits for the process that is doing so. If ctx ends
// first, the download is left paused.
func (l *Library) Run(ctx context.Context, id string) error {
	d, err := l.unpause(id)
	if err != nil {
		return err
	}
	return d.run(ctx)
}

// Start prepares a download, and runs it in the background.
func (l *Library) Start(ctx context.Context, request protocol.DownloadRequest) (protocol.Download, error) {
	download, err := l.Prepare(ctx, request)
	if err != nil {
		return download, err
	}
	download.State, download.Error = protocol.Downloading, ""
	return download, l.Resume(download.ID)
}

// Resume is Run in the background. Downloads shows how it fares.
func (l *Library) Resume(id string) error {
	d, err := l.unpause(id)
	if err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err := l.ctx.Err(); err != nil {
		return err
	}
	l.background[id]++
	l.workers.Go(func() {
		_ = d.run(l.ctx) // which records a failure
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.background[id]--
	})
	return nil
}

func (l *Library) unpause(id string) (download, error) {
	d, err := l.find(id)
	if err == nil {
		_ = os.Remove(d.file(pauseFile))
		_ = os.Remove(d.file(failureFile))
	}
	return d, err
}

func (d download) run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for ctx.Err() == nil && !d.has(pauseFile) {
			time.Sleep(pollInterval)
		}
		stop(ErrPaused)
	}()
	lock := d.lock()
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, pollInterval); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return err
	}
	// Whoever held the lock may have finished the download, or discarded it.
	if done, total := d.progress(); d.has(pauseFile) || !d.has(orderFile) && done < total-d.ReleaseBytes {
		return ErrPaused
	}
	switch err := d.fulfil(ctx); {
	case err == nil:
		defer d.library.announce()
		return os.RemoveAll(d.folder)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		_ = os.WriteFile(d.file(failureFile), []byte(err.Error()), 0o600)
		return err
	}
}

// Pause stops a download, in whichever process it runs, and keeps what has arrived.
func (l *Library) Pause(ctx context.Context, id string) error {
	return l.whileStopped(ctx, id, func(download) error { return nil })
}

// Discard stops a download and deletes what has arrived.
func (l *Library) Discard(ctx context.Context, id string) error {
	return l.whileStopped(ctx, id, func(d download) error { return os.RemoveAll(d.folder) })
}

func (l *Library) whileStopped(ctx context.Context, id string, do func(download) error) error {
	d, err := l.find(id)
	if err != nil {
		return err
	}
	if err := os.WriteFile(d.file(pauseFile), nil, 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pauseTimeout)
	defer cancel()
	lock := d.lock()
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return errors.New("the process that is downloading does not stop; end it and try again")
	}
	return do(d)
}
