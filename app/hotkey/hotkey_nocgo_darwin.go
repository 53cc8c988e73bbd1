//go:build !cgo

package hotkey

import (
	"context"
	"errors"
)

func register(context.Context, combination, func()) error {
	return errors.New("this build was made without cgo; bind a shortcut to the command `osagent toggle`")
}
