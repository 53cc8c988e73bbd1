package sandbox

import "os"

// These methods make a Policy a files.FS. Each takes a fresh View.

// Resolve is View.Resolve.
func (p Policy) Resolve(name string) (string, error) { return inView(p, View.Resolve, name) }

// CheckWrite is View.CheckWrite.
func (p Policy) CheckWrite(name string) (string, error) { return inView(p, View.CheckWrite, name) }

// Open is View.Open.
func (p Policy) Open(name string) (*os.File, error) { return inView(p, View.Open, name) }

// WriteFile is View.WriteFile.
func (p Policy) WriteFile(name string, data []byte) error {
	view, err := p.View()
	if err != nil {
		return err
	}
	return view.WriteFile(name, data)
}

func inView[Result any](p Policy, method func(View, string) (Result, error), name string) (Result, error) {
	view, err := p.View()
	if err != nil {
		var none Result
		return none, err
	}
	return method(view, name)
}
