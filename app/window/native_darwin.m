//go:build desktop

#import <Cocoa/Cocoa.h>
#import <WebKit/WebKit.h>
#import <objc/runtime.h>

#include "native_darwin.h"

static NSWindow *window;

static void onMain(dispatch_block_t work) { dispatch_sync(dispatch_get_main_queue(), work); }

// Cocoa counts upwards from the bottom of the first screen.
static CGFloat top(void) { return NSMaxY([[[NSScreen screens] firstObject] frame]); }

static OSagentRect fromCocoa(NSRect r) { return (OSagentRect){NSMinX(r), top() - NSMaxY(r), NSWidth(r), NSHeight(r)}; }

static WKWebView *findWebView(NSView *view) {
	if ([view isKindOfClass:[WKWebView class]]) {
		return (WKWebView *)view;
	}
	for (NSView *child in view.subviews) {
		WKWebView *found = findWebView(child);
		if (found != nil) {
			return found;
		}
	}
	return nil;
}

// The service starts a new window when this one exits.
static void onWebViewCrash(id delegate, SEL selector, WKWebView *view) { _exit(1); }

// Wails cancels every request to quit, which would also cancel a logout.
static NSApplicationTerminateReply onTerminate(id delegate, SEL selector, NSApplication *app) { _exit(0); }

void osagentPrepare(bool isOverlay) {
	onMain(^{
		class_replaceMethod([NSApp.delegate class], @selector(applicationShouldTerminate:), (IMP)onTerminate, "Q@:@");
		// Wails keeps its window to itself, so it is found by its web view.
		for (NSWindow *candidate in [NSApp windows]) {
			WKWebView *view = findWebView(candidate.contentView);
			if (view != nil) {
				window = candidate;
				id delegate = view.navigationDelegate;
				class_addMethod([delegate class], @selector(webViewWebContentProcessDidTerminate:), (IMP)onWebViewCrash, "v@:@");
				view.navigationDelegate = nil; // it looks at a delegate's methods only when it is set
				view.navigationDelegate = delegate;
			}
		}
		if (isOverlay) { // out of the Dock, and on any Space
			[NSApp setActivationPolicy:NSApplicationActivationPolicyAccessory];
			window.collectionBehavior = NSWindowCollectionBehaviorMoveToActiveSpace | NSWindowCollectionBehaviorFullScreenAuxiliary;
			[NSApp hide:nil]; // Wails takes the keyboard at launch, even for a hidden window
		}
	});
}

int osagentScreens(OSagentRect *screens, int room) {
	__block int count = 0;
	onMain(^{
		for (NSScreen *screen in [NSScreen screens]) {
			if (count < room) {
				screens[count++] = fromCocoa(screen.visibleFrame);
			}
		}
	});
	return count;
}

OSagentRect osagentActiveScreen(void) {
	__block OSagentRect active;
	onMain(^{
		active = fromCocoa([[NSScreen mainScreen] visibleFrame]); // the one with the keyboard's window
	});
	return active;
}

OSagentRect osagentFrame(void) {
	__block OSagentRect frame;
	onMain(^{
		frame = fromCocoa(window.frame);
	});
	return frame;
}

void osagentSetFrame(OSagentRect r) {
	onMain(^{
		[window setFrame:NSMakeRect(r.x, top() - r.y - r.height, r.width, r.height) display:YES];
	});
}

void osagentPresent(void) {
	onMain(^{
		[NSApp unhide:nil];
		if (window.miniaturized) {
			[window deminiaturize:nil];
		}
		[window makeKeyAndOrderFront:nil];
		[NSApp activateIgnoringOtherApps:YES];
	});
}

void osagentHide(bool isOverlay) {
	onMain(^{
		[window orderOut:nil];
		if (isOverlay && [NSApp isActive]) { // the keyboard goes back to the program before
			[NSApp hide:nil];
		}
	});
}

bool osagentFocused(void) {
	__block bool focused;
	onMain(^{
		focused = [NSApp isActive] && window.keyWindow;
	});
	return focused;
}

void osagentPointer(bool *held, bool *over) {
	onMain(^{
		*held = ([NSEvent pressedMouseButtons] & 1) != 0;
		*over = NSPointInRect([NSEvent mouseLocation], window.frame);
	});
}

bool osagentSetAppearance(bool light, bool dark) {
	__block bool isDark = false;
	onMain(^{
		if (@available(macOS 10.14, *)) {
			window.appearance = light || dark ? [NSAppearance appearanceNamed:dark ? NSAppearanceNameDarkAqua : NSAppearanceNameAqua] : nil;
			NSString *nearest = [window.effectiveAppearance bestMatchFromAppearancesWithNames:@[ NSAppearanceNameAqua, NSAppearanceNameDarkAqua ]];
			isDark = [nearest isEqualToString:NSAppearanceNameDarkAqua];
		}
	});
	return isDark;
}

static void *copied(int *length, NSData * (^read)(NSPasteboard *)) {
	__block void *bytes;
	onMain(^{
		NSData *data = read([NSPasteboard generalPasteboard]);
		*length = (int)data.length;
		bytes = malloc(data.length + 1);
		[data getBytes:bytes length:data.length];
	});
	return bytes;
}

void *osagentCopiedFiles(int *length) {
	return copied(length, ^NSData *(NSPasteboard *board) {
		NSMutableData *paths = [NSMutableData data];
		for (NSURL *file in [board readObjectsForClasses:@[ [NSURL class] ] options:@{NSPasteboardURLReadingFileURLsOnlyKey : @YES}]) {
			const char *path = file.filePathURL.fileSystemRepresentation;
			if (path != NULL) {
				[paths appendBytes:path length:strlen(path) + 1];
			}
		}
		return paths;
	});
}

void *osagentCopiedPNG(int *length) {
	return copied(length, ^NSData *(NSPasteboard *board) {
		NSData *png = [board dataForType:NSPasteboardTypePNG];
		NSData *tiff = png == nil ? [board dataForType:NSPasteboardTypeTIFF] : nil;
		return tiff == nil ? png : [[NSBitmapImageRep imageRepWithData:tiff] representationUsingType:NSBitmapImageFileTypePNG properties:@{}];
	});
}

void *osagentCopiedText(int *length) {
	return copied(length, ^NSData *(NSPasteboard *board) {
		return [[board stringForType:NSPasteboardTypeString] dataUsingEncoding:NSUTF8StringEncoding];
	});
}
