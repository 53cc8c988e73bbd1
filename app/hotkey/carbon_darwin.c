// Carbon's hotkeys need no Accessibility permission.
#include <Carbon/Carbon.h>
#include <dispatch/dispatch.h>

#include "_cgo_export.h"

static EventHandlerRef handler;
static EventHotKeyRef hotkey;

static OSStatus onPress(EventHandlerCallRef next, EventRef event, void *data) {
	osagentHotkeyPressed();
	return noErr;
}

int osagentRegisterHotkey(unsigned key, unsigned modifiers) {
	__block OSStatus status = noErr;
	dispatch_sync(dispatch_get_main_queue(), ^{
		EventTypeSpec press = {kEventClassKeyboard, kEventHotKeyPressed};
		EventHotKeyID identity = {'OSag', 1};
		if (handler == NULL) {
			status = InstallEventHandler(GetApplicationEventTarget(), onPress, 1, &press, NULL, &handler);
		}
		if (status == noErr) {
			status = RegisterEventHotKey(key, modifiers, identity, GetApplicationEventTarget(), kEventHotKeyExclusive, &hotkey);
		}
	});
	return status;
}

void osagentUnregisterHotkey(void) {
	dispatch_async(dispatch_get_main_queue(), ^{
		UnregisterEventHotKey(hotkey);
	});
}
