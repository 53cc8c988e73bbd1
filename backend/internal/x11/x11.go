// Package x11 connects to the X display.
package x11

import (
	"errors"
	"io"
	"os"
	"sync"

	"github.com/jezek/xgb"
)

// The library otherwise prints to standard error when a display has no authority file.
var silence = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

// Connect opens the display that the environment names.
func Connect() (*xgb.Conn, error) {
	if os.Getenv("DISPLAY") == "" {
		return nil, errors.New("there is no graphical session")
	}
	silence()
	return xgb.NewConn()
}
