//go:build cgo

package desktop

/*
#cgo CFLAGS: -x objective-c
#cgo LDFLAGS: -framework Cocoa
#import <Cocoa/Cocoa.h>
#import <objc/runtime.h>

static BOOL show_main_window(id delegate, SEL command, NSApplication *app, BOOL hasVisibleWindows) {
	NSWindow *window = [delegate valueForKey:@"mainWindow"];
	[window makeKeyAndOrderFront:nil];
	return YES;
}

static void answer_dock_clicks(void) {
	SEL reopen = @selector(applicationShouldHandleReopen:hasVisibleWindows:);
	const char *types = protocol_getMethodDescription(@protocol(NSApplicationDelegate), reopen, NO, YES).types;
	class_addMethod(objc_getClass("AppDelegate"), reopen, (IMP)show_main_window, types);
}
*/
import "C"

// prepareToolkit makes a click on the Dock icon show the window. macOS reports
// that click to the application's delegate, and Wails's delegate has no method
// for it, so a window that started hidden would never appear. The method is
// added here; if a later Wails brings its own, that one stays.
func prepareToolkit() { C.answer_dock_clicks() }
