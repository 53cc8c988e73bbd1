package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"
)

// Why nothing can be saved, each with its way out.
var (
	ErrFull     = errors.New("the disk is full. Free some space on it and try again; what was saved before is safe")
	ErrReadOnly = errors.New("the data folder is read-only. Make it and its files writable, or set " + Variable + " to another folder")
)

// Explain gives its way out to an error from writing in the data folder.
func Explain(err error) error {
	failed, named := errors.AsType[*fs.PathError](err)
	if named && !errors.Is(err, ErrReadOnly) && (errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission)) {
		return fmt.Errorf("cannot write %s: %w", failed.Path, ErrReadOnly)
	}
	return ExplainFull(err)
}

// ExplainFull gives its way out to an error that comes of a full disk, whichever that is.
func ExplainFull(err error) error {
	number, _ := errors.AsType[syscall.Errno](err)
	if !isFull(runtime.GOOS, number) || strings.Contains(err.Error(), ErrFull.Error()) {
		return err
	}
	return fmt.Errorf("%w: %w", err, ErrFull)
}

func isFull(system string, number syscall.Errno) bool {
	const handleDiskFull, diskFull = 39, 112
	if system == "windows" {
		return number == handleDiskFull || number == diskFull
	}
	return number == syscall.ENOSPC || number == syscall.EDQUOT
}

// Probe writes a little in a part of the data folder. It returns ErrFull, ErrReadOnly, another error, or nil.
func Probe(folder string) error {
	file, err := os.CreateTemp(folder, ".probe")
	if err == nil {
		_, err = file.Write(make([]byte, 64<<10))
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	for _, known := range []error{ErrFull, ErrReadOnly} {
		if errors.Is(Explain(err), known) {
			return known
		}
	}
	return err
}
