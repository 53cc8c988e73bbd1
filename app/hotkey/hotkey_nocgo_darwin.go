//go:build !cgo

package hotkey

import (
	"context"
	"errors"
)

func probe(keys combination) error { return registerBriefly(keys) }

func register(context.Context, combination, func()) (release func(), err error) {
	return nil, errors.New("this build was made without cgo; bind a shortcut to the command `osagent toggle`")
}
