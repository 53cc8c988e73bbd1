//go:build desktop

package window

/*
#cgo CFLAGS: -x objective-c
#cgo LDFLAGS: -framework Cocoa -framework UniformTypeIdentifiers
#import <Cocoa/Cocoa.h>

static void becomeAccessory(void) {
	dispatch_async(dispatch_get_main_queue(), ^{
		[NSApp setActivationPolicy:NSApplicationActivationPolicyAccessory];
		for (NSWindow *window in NSApp.windows) {
			window.collectionBehavior = NSWindowCollectionBehaviorMoveToActiveSpace | NSWindowCollectionBehaviorFullScreenAuxiliary;
		}
	});
}
*/
import "C"

// prepareNative takes the overlay out of the Dock, and lets it open on any Space.
func prepareNative() { C.becomeAccessory() }
