//go:build !linux

package sandbox

import (
	"errors"
	"os"
)

// openWithoutLinks is not enough where one file has many spellings.
func openWithoutLinks(string) (*os.File, error) { return nil, errors.ErrUnsupported }
