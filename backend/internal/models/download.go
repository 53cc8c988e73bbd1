package models

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"

	"osagent/backend/internal/hub"
	"osagent/backend/internal/llama"
	"osagent/backend/protocol"
	"osagent/internal/atomicfile"
	"osagent/internal/fetch"
	"osagent/internal/llamarelease"
	"osagent/internal/prose"
)

// A download's folder, below downloadsFolder, holds these and what has arrived.
const (
	downloadsFolder = ".downloads"
	orderFile       = "order.json"
	pauseFile       = "pause"
	failureFile     = "failure"
)

// spareDisk is left free, for unpacking and for everything else on the computer.
const spareDisk = 512 << 20

// download is an order and its folder.
type download struct {
	order
	library *Library
	folder  string
}

func (l *Library) download(o order) download {
	return download{order: o, library: l, folder: filepath.Join(l.dir.Models(), downloadsFolder, o.id())}
}

func (d download) file(name string) string { return filepath.Join(d.folder, name) }

func (d download) has(name string) bool {
	_, err := os.Stat(d.file(name))
	return err == nil
}

// lock is held by the process that is downloading.
func (d download) lock() *flock.Flock {
	return flock.New(d.library.dir.Runtime("download-" + d.id() + ".lock"))
}

func (d download) save() error {
	data, err := json.Marshal(d.order)
	if err == nil {
		err = os.MkdirAll(d.folder, 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(d.file(orderFile), data, 0o600)
}

func (d download) target(file hub.File) string { return d.library.path(d.nameOf(file)) }

func (d download) progress() (done, total int64) {
	if d.Release != "" {
		done, total = min(fetch.Arrived(d.file(path.Base(d.Release))), d.ReleaseBytes), d.ReleaseBytes
	}
	for _, file := range d.files() {
		arrived := fetch.Arrived(d.file(file.SHA256))
		if arrived == 0 && fetch.Arrived(d.target(file)) == file.Size {
			arrived = file.Size
		}
		done, total = done+min(arrived, file.Size), total+file.Size
	}
	return done, total
}

func (d download) describe() protocol.Download {
	described := protocol.Download{ID: d.id(), Title: d.Title, Source: d.Source, Model: d.name(), State: protocol.DownloadPaused}
	running := d.running()
	described.DoneBytes, described.TotalBytes = d.progress()
	switch failure, _ := os.ReadFile(d.file(failureFile)); {
	case running && described.DoneBytes == described.TotalBytes && described.TotalBytes > 0:
		described.State = protocol.Verifying
	case running:
		described.State = protocol.Downloading
	case len(failure) > 0:
		described.State, described.Error = protocol.DownloadFailed, string(failure)
	}
	return described
}

func (d download) running() bool {
	d.library.mutex.Lock()
	here := d.library.background[d.id()] > 0
	d.library.mutex.Unlock()
	if here && !d.has(pauseFile) {
		return true
	}
	lock := d.lock()
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (d download) checkDisk() error {
	done, total := d.progress()
	folder := d.library.dir.Models()
	if free, err := d.library.freeDisk(folder); err == nil && done < total && free < total-done+spareDisk {
		return fmt.Errorf("%s needs %s of disk space, and %s has %s free; make room, or choose a smaller model",
			d.Title, prose.Size(total-done+spareDisk), folder, prose.Size(free))
	}
	return nil
}

// fulfil does whatever of the order is still undone. The caller holds the lock.
func (d download) fulfil(ctx context.Context) error {
	if err := d.checkDisk(); err != nil {
		return err
	}
	if _, missing := llama.FindServer(d.library.dir); d.Release != "" && missing != nil {
		if err := d.installRelease(ctx); err != nil {
			return err
		}
	}
	source := hub.FromEnvironment()
	var arrived []hub.File
	for _, file := range d.files() {
		if fetch.Verify(ctx, fetch.File{SHA256: file.SHA256}, d.target(file)) == nil {
			continue
		}
		if err := source.Download(ctx, *d.Model, file, d.file(file.SHA256)); err != nil {
			return err
		}
		arrived = append(arrived, file)
	}
	if !d.Use && len(arrived) > 0 {
		if err := d.library.keepChoice(); err != nil {
			return err
		}
	}
	for _, file := range arrived {
		if err := os.MkdirAll(filepath.Dir(d.target(file)), 0o755); err != nil {
			return err
		}
		if err := os.Rename(d.file(file.SHA256), d.target(file)); err != nil {
			return err
		}
	}
	if d.Use {
		return d.library.choose(ctx, protocol.ModelChoice{File: d.name()})
	}
	return nil
}

func (d download) installRelease(ctx context.Context) error {
	archive := d.file(path.Base(d.Release))
	if err := (fetch.Client{}).Download(ctx, fetch.File{URL: d.Release, Size: d.ReleaseBytes}, archive); err != nil {
		return fmt.Errorf("cannot download llama.cpp: %w", err)
	}
	err := llamarelease.Install(ctx, archive, d.library.dir.Llama())
	if err != nil && ctx.Err() == nil {
		_ = os.Remove(archive) // it may be damaged
	}
	return err
}
