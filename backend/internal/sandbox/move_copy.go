package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// moveByCopy moves between disks. The copy gets its name only when it is whole
// and on disk, and then only originals that have not changed since are removed.
func moveByCopy(ctx context.Context, from, to place) error {
	if _, err := to.folder.Lstat(to.name); err == nil {
		return fs.ErrExist
	}
	staged := to.temporary()
	job := copyJob{from: from.folder, to: to.folder}
	err := job.copy(ctx, from.name, staged.name)
	if err == nil && slices.ContainsFunc(job.copied, job.changed) {
		err = errors.New("it changed while it was being copied to the other disk, so it was left where it is")
	}
	if err == nil {
		err = renameNew(staged, to)
	}
	if err != nil {
		_ = to.folder.RemoveAll(staged.name)
		return err
	}
	if folder, err := to.folder.Open("."); err == nil {
		_ = folder.Sync() // not every system can
		folder.Close()
	}
	for _, original := range job.copied {
		if !original.info.IsDir() && job.changed(original) || from.folder.Remove(original.name) != nil {
			return fmt.Errorf("it was copied to the other disk, but %s could not be removed, so both places hold files", original.name)
		}
	}
	return nil
}

type copyJob struct {
	from, to *os.Root
	// copied lists each folder after what it holds.
	copied []copiedEntry
}

type copiedEntry struct {
	name string
	info fs.FileInfo
}

func (j *copyJob) changed(original copiedEntry) bool {
	now, err := j.from.Lstat(original.name)
	return err != nil || now.Size() != original.info.Size() || !now.ModTime().Equal(original.info.ModTime())
}

func (j *copyJob) copy(ctx context.Context, from, to string) error {
	info, err := j.from.Lstat(from)
	if err != nil {
		return err
	}
	switch target, notLink := j.from.Readlink(from); {
	case notLink == nil:
		err = j.to.Symlink(target, to)
	case info.IsDir() || isPlainFile(info.Mode()):
		err = j.copyContent(ctx, from, to, info)
	default:
		err = fmt.Errorf("%s is a special file, which cannot go to another disk", from)
	}
	j.copied = append(j.copied, copiedEntry{from, info})
	return err
}

func (j *copyJob) copyContent(ctx context.Context, from, to string, info fs.FileInfo) error {
	source, err := j.from.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if opened, err := source.Stat(); err != nil || !os.SameFile(opened, info) {
		return fmt.Errorf("%s was replaced while it was being copied", from)
	}
	var target *os.File
	if info.IsDir() {
		if err = j.copyChildren(ctx, source, from, to); err == nil {
			target, err = j.to.Open(to)
		}
	} else if target, err = j.to.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		if err = copyBytes(ctx, target, source); err != nil {
			target.Close()
		}
	}
	if err != nil {
		return err
	}
	// A file system without owners or modes, such as FAT, refuses these.
	copyAttributes(source, target)
	copyOwner(target, info)
	_ = target.Chmod(info.Mode())
	if info.IsDir() {
		_ = target.Sync()
	}
	err = target.Close()
	_ = j.to.Chtimes(to, time.Time{}, info.ModTime())
	return err
}

func (j *copyJob) copyChildren(ctx context.Context, folder *os.File, from, to string) error {
	names, err := folder.Readdirnames(-1)
	if err == nil {
		err = j.to.Mkdir(to, 0o700)
	}
	for _, name := range names {
		if err == nil {
			err = j.copy(ctx, filepath.Join(from, name), filepath.Join(to, name))
		}
	}
	return err
}

// copyBytes works in steps, so that a stop is noticed within a huge file.
func copyBytes(ctx context.Context, target, source *os.File) error {
	for ctx.Err() == nil {
		if _, err := io.CopyN(target, source, 16<<20); errors.Is(err, io.EOF) {
			return target.Sync()
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}
