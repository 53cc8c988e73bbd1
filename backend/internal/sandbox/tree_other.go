//go:build !linux

package sandbox

import (
	"errors"
	"io/fs"
	"os"
)

// Where one file has many spellings, only the open file can say which it is.

func quickFolder(string) (*os.File, error) { return nil, errors.ErrUnsupported }

func quickFile(string) (fs.File, error) { return nil, errors.ErrUnsupported }
