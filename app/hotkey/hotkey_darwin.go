package hotkey

/*
#cgo LDFLAGS: -framework Carbon
int osagentRegisterHotkey(unsigned key, unsigned modifiers);
void osagentUnregisterHotkey(void);
*/
import "C"

import (
	"context"
	"fmt"
)

const hotkeyExists = -9878 // eventHotKeyExistsErr

var presses = make(chan struct{}, 1)

//export osagentHotkeyPressed
func osagentHotkeyPressed() {
	select {
	case presses <- struct{}{}:
	default:
	}
}

// register waits for the main thread's event loop, so it must not run on that thread.
func register(ctx context.Context, keys combination, pressed func()) error {
	if status := C.osagentRegisterHotkey(C.uint(keys.key.mac), C.uint(keys.modifiers.mac)); status == hotkeyExists {
		return errTaken
	} else if status != 0 {
		return fmt.Errorf("macOS refused it (status %d)", status)
	}
	go func() {
		for {
			select {
			case <-presses:
				pressed()
			case <-ctx.Done():
				C.osagentUnregisterHotkey()
				return
			}
		}
	}()
	return nil
}
