//go:build !cgo

package tray

import (
	"context"
	"errors"
)

// Run fails: the macOS menu bar is reached through cgo.
func Run(context.Context, Service) error {
	return errors.New("there is no tray icon: this build was made without cgo")
}
