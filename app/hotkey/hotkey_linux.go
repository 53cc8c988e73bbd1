package hotkey

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

func register(ctx context.Context, keys combination, pressed func()) error {
	// A grab through XWayland succeeds, but fires only while an X11 window has the focus.
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		return errors.New("on Wayland, bind a shortcut to the command `osagent toggle` in your desktop's keyboard settings")
	}
	xgb.Logger = log.New(io.Discard, "", 0)
	display, err := xgb.NewConn()
	if err != nil {
		return fmt.Errorf("cannot reach the X display: %w", err)
	}
	if err := grab(display, keys); err != nil {
		display.Close()
		return err
	}
	context.AfterFunc(ctx, display.Close)
	go watch(display, pressed)
	return nil
}

func grab(display *xgb.Conn, keys combination) error {
	setup := xproto.Setup(display)
	mapping, err := xproto.GetKeyboardMapping(display, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return err
	}
	at := slices.Index(mapping.Keysyms, xproto.Keysym(keys.key.x11))
	if at < 0 {
		return errors.New("the keyboard layout has no such key; set another as hotkey in config.json")
	}
	keycode := setup.MinKeycode + xproto.Keycode(at/int(mapping.KeysymsPerKeycode))
	const capsLock, numLock = xproto.ModMaskLock, xproto.ModMask2 // X11 counts these as modifiers
	for _, locks := range []uint16{0, capsLock, numLock, capsLock | numLock} {
		err := xproto.GrabKeyChecked(display, false, setup.DefaultScreen(display).Root, uint16(keys.modifiers.x11)|locks,
			keycode, xproto.GrabModeAsync, xproto.GrabModeAsync).Check()
		if _, taken := errors.AsType[xproto.AccessError](err); taken {
			return errTaken
		} else if err != nil {
			return err
		}
	}
	return nil
}

func watch(display *xgb.Conn, pressed func()) {
	var released xproto.KeyReleaseEvent
	for {
		event, err := display.WaitForEvent()
		switch event := event.(type) {
		case xproto.KeyReleaseEvent:
			released = event
		case xproto.KeyPressEvent:
			// A held key repeats as a release and a press at the same instant.
			if event.Detail != released.Detail || event.Time-released.Time > 1 {
				pressed()
			}
		case nil:
			if err == nil { // the connection is closed
				return
			}
		}
	}
}
