//go:build !windows && (!darwin || cgo)

package tray

import "context"

func endLoopAfter(context.Context) {}
