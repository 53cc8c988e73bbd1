package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/tilde"
)

// Desk makes backups of a data folder that is open, and does one piece of work at a time in the
// background, for a window that comes and goes. It is safe for concurrent use.
type Desk struct {
	Dir  datadir.Dir
	Home string

	// turn is held by whoever starts or ends the work.
	turn    sync.Mutex
	stop    context.CancelFunc
	working sync.WaitGroup

	mutex  sync.Mutex
	work   protocol.BackupWork
	staged *Staged
}

// Write makes a backup, whole or not at all.
func (d *Desk) Write(ctx context.Context, request protocol.BackupRequest, tell Progress) (protocol.Backup, error) {
	request.Path = tilde.Expand(request.Path, d.Home)
	return write(ctx, d.Dir, request, tell)
}

// Work returns how the latest work stands.
func (d *Desk) Work() protocol.BackupWork {
	folder := filepath.Join(d.Home, "Downloads")
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		folder = d.Home
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	work := d.work
	work.SuggestedPath = freeName(folder)
	return work
}

// StartBackup is Write in the background.
func (d *Desk) StartBackup(request protocol.BackupRequest) error {
	return d.start(false, func(ctx context.Context, tell Progress) (*protocol.Backup, *Staged, error) {
		made, err := d.Write(ctx, request, tell)
		return &made, nil, err
	})
}

// StartRestore is Stage in the background.
func (d *Desk) StartRestore(path string) error {
	if path = tilde.Expand(path, d.Home); !filepath.IsAbs(path) {
		return fmt.Errorf("cannot restore %q: give the file's full path", path)
	}
	return d.start(true, func(ctx context.Context, tell Progress) (*protocol.Backup, *Staged, error) {
		staged, err := Stage(ctx, d.Dir, path, tell)
		return nil, staged, err
	})
}

func (d *Desk) start(restoring bool, work func(context.Context, Progress) (*protocol.Backup, *Staged, error)) error {
	d.turn.Lock()
	defer d.turn.Unlock()
	if d.Work().Working {
		return fault.New(fault.Conflict, "a backup is being written or read; cancel that, or wait")
	}
	d.clear(protocol.BackupWork{Restoring: restoring, Working: true})
	ctx, stop := context.WithCancel(context.Background())
	d.stop = stop
	d.working.Go(func() {
		made, staged, err := work(ctx, func(done, total int64) {
			d.mutex.Lock()
			defer d.mutex.Unlock()
			d.work.DoneBytes, d.work.TotalBytes = done, total
		})
		d.mutex.Lock()
		defer d.mutex.Unlock()
		switch d.work, d.staged = (protocol.BackupWork{Restoring: restoring}), staged; {
		case err != nil:
			d.work.Problem = cmp.Or(ctx.Err(), err).Error()
		case staged != nil:
			d.work.Staged = &staged.StagedBackup
		default:
			d.work.Made = made
		}
	})
	return nil
}

// clear ends the work in hand, with all that it has left. It needs turn.
func (d *Desk) clear(next protocol.BackupWork) {
	if d.stop != nil {
		d.stop()
	}
	d.working.Wait()
	if staged := d.replace(next); staged != nil {
		staged.Discard()
	}
}

func (d *Desk) replace(next protocol.BackupWork) (staged *Staged) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	staged, d.staged, d.work = d.staged, nil, next
	return staged
}

// Cancel stops the work, discards a staged backup, and forgets the last outcome.
func (d *Desk) Cancel() {
	d.turn.Lock()
	defer d.turn.Unlock()
	d.clear(protocol.BackupWork{})
}

// ApplyAtRestart is that of the staged backup.
func (d *Desk) ApplyAtRestart(restart func() error) error {
	d.turn.Lock()
	defer d.turn.Unlock()
	if d.Work().Staged == nil {
		return errors.New("no backup is ready to be restored; choose one first")
	}
	return d.replace(protocol.BackupWork{}).ApplyAtRestart(restart)
}
