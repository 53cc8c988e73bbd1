package notify

/*
#cgo CFLAGS: -fobjc-arc
#cgo LDFLAGS: -framework Foundation -framework UserNotifications
#include <stdbool.h>
#include <stdlib.h>
bool osagentPostNote(char *token, char *title, char *body, bool undoable);
void osagentRemoveNote(char *token);
*/
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// system is the notification centre or, outside an app bundle, osascript, whose notes have no actions.
type system struct{}

// listener is the process's one Notifier.
var listener atomic.Pointer[Notifier]

//export osagentNotePressed
func osagentNotePressed(token *C.char, undo C.bool) {
	action := Open
	if bool(undo) {
		action = Undo
	}
	key := posted{token: C.GoString(token)}.key(action)
	go func() { _ = listener.Load().Press(key) }()
}

func (system) post(n *Notifier, p posted) (uint32, error) {
	listener.Store(n)
	token, title, body := C.CString(p.token), C.CString(p.Title), C.CString(p.Body)
	defer C.free(unsafe.Pointer(token))
	defer C.free(unsafe.Pointer(title))
	defer C.free(unsafe.Pointer(body))
	if bool(C.osagentPostNote(token, title, body, C.bool(p.Run != ""))) {
		return 0, nil
	}
	return 0, run(macCommand(p.Note), nil)
}

func (system) remove(notes []posted) {
	for _, p := range notes {
		token := C.CString(p.token)
		C.osagentRemoveNote(token)
		C.free(unsafe.Pointer(token))
	}
}
