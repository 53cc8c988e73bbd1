package sandbox

import (
	"context"
	"io/fs"
	"os"
)

// FS is the file system as the tools want it. Each call takes a fresh view.
type FS func() (View, error)

// Resolve implements files.FS.
func (f FS) Resolve(name string) (string, error) { return inView(f, View.Resolve, name) }

// CheckWrite implements files.FS.
func (f FS) CheckWrite(name string) (string, error) { return inView(f, View.CheckWrite, name) }

// Open implements files.FS.
func (f FS) Open(name string) (*os.File, error) { return inView(f, View.Open, name) }

// WriteFile implements files.FS.
func (f FS) WriteFile(name string, data []byte) error {
	view, err := f()
	if err != nil {
		return err
	}
	return view.WriteFile(name, data)
}

// Locate implements files.Disk.
func (f FS) Locate(name string) (string, error) { return inView(f, View.Locate, name) }

// Lstat implements files.Disk.
func (f FS) Lstat(name string) (fs.FileInfo, error) { return inView(f, View.Lstat, name) }

// Tree implements files.Disk.
func (f FS) Tree(name string) (fs.FS, error) { return inView(f, View.Tree, name) }

// Move implements files.Disk.
func (f FS) Move(ctx context.Context, from, to []string) (int, error) {
	view, err := f()
	if err != nil {
		return 0, err
	}
	return view.Move(ctx, from, to)
}

func inView[Result any](f FS, method func(View, string) (Result, error), name string) (Result, error) {
	view, err := f()
	if err != nil {
		var none Result
		return none, err
	}
	return method(view, name)
}
