//go:build !linux

package sandbox

import "errors"

func (restriction) become([]string) error { return errors.New("only Linux has Landlock") }

func landlockVersion() int { return 0 }
