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

func init() { xgb.Logger = log.New(io.Discard, "", 0) }

// A grab through XWayland succeeds, but fires only while an X11 window has the focus.
func onWayland() bool { return os.Getenv("WAYLAND_DISPLAY") != "" }

func register(ctx context.Context, keys combination, pressed func()) (release func(), err error) {
	if onWayland() {
		return bindInPortal(ctx, keys, pressed)
	}
	display, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("cannot reach the X display: %w", err)
	}
	release = func() {
		// Closing lets go too, but not before the next grab may have been refused.
		_ = xproto.UngrabKeyChecked(display, xproto.GrabAny, xproto.Setup(display).DefaultScreen(display).Root, xproto.ModMaskAny).Check()
		display.Close()
	}
	go watch(display, pressed)
	if err := grab(display, keys); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// probe does not bind in the portal, where the desktop would ask the user, and settles conflicts itself.
func probe(keys combination) error {
	if onWayland() {
		return probePortal()
	}
	return registerBriefly(keys)
}

func grab(display *xgb.Conn, keys combination) error {
	setup := xproto.Setup(display)
	mapping, err := xproto.GetKeyboardMapping(display, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return err
	}
	at := slices.Index(mapping.Keysyms, xproto.Keysym(keys.key.x11))
	if at < 0 {
		return errNoSuchKey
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
