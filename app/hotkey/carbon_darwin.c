// Carbon's hotkeys need no Accessibility permission.
#include <Carbon/Carbon.h>
#include <dispatch/dispatch.h>

#include "_cgo_export.h"

static EventHandlerRef handler;

static OSStatus onPress(EventHandlerCallRef next, EventRef event, void *data) {
	EventHotKeyID identity;
	OSStatus status = GetEventParameter(event, kEventParamDirectObject, typeEventHotKeyID, NULL, sizeof identity, NULL, &identity);
	if (status == noErr) {
		osagentHotkeyPressed(identity.id);
	}
	return status;
}

int osagentRegisterHotkey(unsigned id, unsigned key, unsigned modifiers, uintptr_t *registered) {
	__block OSStatus status = noErr;
	__block EventHotKeyRef hotkey = NULL;
	dispatch_sync(dispatch_get_main_queue(), ^{
		EventTypeSpec press = {kEventClassKeyboard, kEventHotKeyPressed};
		EventHotKeyID identity = {'OSag', id};
		if (handler == NULL) {
			status = InstallEventHandler(GetApplicationEventTarget(), onPress, 1, &press, NULL, &handler);
		}
		if (status == noErr) {
			status = RegisterEventHotKey(key, modifiers, identity, GetApplicationEventTarget(), kEventHotKeyExclusive, &hotkey);
		}
	});
	*registered = (uintptr_t)hotkey;
	return status;
}

// The queue is serial, so this is done before any later registration.
void osagentUnregisterHotkey(uintptr_t registered) {
	dispatch_async(dispatch_get_main_queue(), ^{
		UnregisterEventHotKey((EventHotKeyRef)registered);
	});
}
