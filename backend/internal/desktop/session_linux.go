package desktop

import (
	"context"
	"os"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"osagent/backend/internal/x11"
)

func installedApps(files FS) []app {
	return desktopEntries(trustedFolders(files, entryFolders(os.Getenv)))
}

// askToQuit closes a program's windows, which lets it ask about unsaved work. One
// with no X window gets SIGTERM, since Wayland has no way to close another's window.
func askToQuit(ctx context.Context, r running) error {
	if display, err := x11.Connect(); err == nil {
		defer display.Close()
		if closeWindows(display, uint32(r.pid)) {
			return nil
		}
	}
	return r.handle.TerminateWithContext(ctx)
}

func closeWindows(display *xgb.Conn, pid uint32) (closed bool) {
	atom := func(name string) xproto.Atom {
		if reply, err := xproto.InternAtom(display, false, uint16(len(name)), name).Reply(); err == nil {
			return reply.Atom
		}
		return xproto.AtomNone
	}
	numbers := func(window xproto.Window, property xproto.Atom) (values []uint32) {
		reply, err := xproto.GetProperty(display, false, window, property, xproto.GetPropertyTypeAny, 0, 1<<16).Reply()
		for i := 0; err == nil && i+4 <= len(reply.Value); i += 4 {
			values = append(values, xgb.Get32(reply.Value[i:]))
		}
		return values
	}
	root, owner, protocols, request := xproto.Setup(display).DefaultScreen(display).Root, atom("_NET_WM_PID"), atom("WM_PROTOCOLS"), uint32(atom("WM_DELETE_WINDOW"))
	for _, id := range numbers(root, atom("_NET_CLIENT_LIST")) {
		window := xproto.Window(id)
		if slices.Contains(numbers(window, owner), pid) && slices.Contains(numbers(window, protocols), request) {
			message := xproto.ClientMessageEvent{Format: 32, Window: window, Type: protocols, Data: xproto.ClientMessageDataUnionData32New([]uint32{request, 0, 0, 0, 0})}
			closed = xproto.SendEventChecked(display, false, window, xproto.EventMaskNoEvent, string(message.Bytes())).Check() == nil || closed
		}
	}
	return closed
}
