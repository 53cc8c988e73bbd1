package sandbox

import "os"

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

func inView[Result any](f FS, method func(View, string) (Result, error), name string) (Result, error) {
	view, err := f()
	if err != nil {
		var none Result
		return none, err
	}
	return method(view, name)
}
