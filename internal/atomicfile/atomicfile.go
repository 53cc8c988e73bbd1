// Package atomicfile replaces a file in one step, even while others read it.
//
// Windows refuses to replace a file that anyone has open, be it another of our
// processes or a virus scanner. They soon close it, so there we try again.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/moby/sys/atomicwriter"
)

const patience = 2 * time.Second

// Write gives path this content, flushed to the disk, or leaves it as it was. It refuses a link.
func Write(path string, data []byte, mode fs.FileMode) error {
	return whileBusy(runtime.GOOS, patience, func() error { return atomicwriter.WriteFile(path, data, mode) })
}

// Rename puts a finished file in another's place.
func Rename(from, to string) error {
	return whileBusy(runtime.GOOS, patience, func() error { return os.Rename(from, to) })
}

// Windows's numbers for them.
const (
	errAccessDenied     = syscall.Errno(5)
	errSharingViolation = syscall.Errno(32)
)

func whileBusy(system string, limit time.Duration, replace func() error) error {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := replace()
		_, renaming := errors.AsType[*os.LinkError](err)
		busy := system == "windows" && renaming && (errors.Is(err, errAccessDenied) || errors.Is(err, errSharingViolation))
		if !busy || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
