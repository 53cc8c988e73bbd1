//go:build !windows && !(desktop && cgo)

package window

import (
	"errors"

	"github.com/wailsapp/wails/v2/pkg/options"
)

func newToolkit(*options.App, hints) (toolkit, error) {
	return nil, errors.New("this program was built without its window; build it with `go run ./build build`")
}
