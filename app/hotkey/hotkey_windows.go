package hotkey

import (
	"context"
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32            = windows.NewLazySystemDLL("user32.dll")
	registerHotKey    = user32.NewProc("RegisterHotKey")
	unregisterHotKey  = user32.NewProc("UnregisterHotKey")
	getMessage        = user32.NewProc("GetMessageW")
	postThreadMessage = user32.NewProc("PostThreadMessageW")
)

const (
	hotkeyID      = 1
	noRepeat      = 0x4000
	messageHotkey = 0x0312
	messageQuit   = 0x0012
)

// threadMessage is Win32's MSG.
type threadMessage struct {
	_    uintptr
	kind uint32
	_    [2]uintptr
	_    [4]uint32
}

func probe(keys combination) error { return registerBriefly(keys) }

func register(_ context.Context, keys combination, pressed func()) (release func(), err error) {
	registered, released := make(chan error), make(chan struct{})
	var thread uint32
	go func() {
		defer close(released)
		// The hotkey's messages go to the thread that registered it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if ok, _, err := registerHotKey.Call(0, hotkeyID, uintptr(keys.modifiers.windows|noRepeat), uintptr(keys.key.windows)); ok == 0 {
			if errors.Is(err, windows.ERROR_HOTKEY_ALREADY_REGISTERED) {
				err = errTaken
			}
			registered <- err
			return
		}
		defer func() { _, _, _ = unregisterHotKey.Call(0, hotkeyID) }()
		thread = windows.GetCurrentThreadId()
		registered <- nil
		for {
			var message threadMessage
			if result, _, _ := getMessage.Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0); int32(result) <= 0 {
				return
			}
			if message.kind == messageHotkey {
				pressed()
			}
		}
	}()
	if err := <-registered; err != nil {
		return nil, err
	}
	return func() {
		if posted, _, _ := postThreadMessage.Call(uintptr(thread), messageQuit, 0, 0); posted != 0 {
			<-released
		}
	}, nil
}
