package hotkey

/*
#cgo LDFLAGS: -framework Carbon
#include <stdint.h>
int osagentRegisterHotkey(unsigned id, unsigned key, unsigned modifiers, uintptr_t *registered);
void osagentUnregisterHotkey(uintptr_t registered);
*/
import "C"

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
)

const hotkeyExists = -9878 // eventHotKeyExistsErr

var (
	lastID atomic.Uint32
	// listeners maps a hotkey's id to its func().
	listeners sync.Map
)

//export osagentHotkeyPressed
func osagentHotkeyPressed(id C.uint) {
	if pressed, known := listeners.Load(uint32(id)); known {
		go pressed.(func())()
	}
}

func probe(keys combination) error { return registerBriefly(keys) }

// register waits for the main thread's event loop, so it must not run on that thread.
func register(_ context.Context, keys combination, pressed func()) (release func(), err error) {
	id := lastID.Add(1)
	var registered C.uintptr_t
	if status := C.osagentRegisterHotkey(C.uint(id), C.uint(keys.key.mac), C.uint(keys.modifiers.mac), &registered); status == hotkeyExists {
		return nil, errTaken
	} else if status != 0 {
		return nil, fmt.Errorf("macOS refused it (status %d)", status)
	}
	listeners.Store(id, pressed)
	return func() {
		listeners.Delete(id)
		C.osagentUnregisterHotkey(registered)
	}, nil
}
