package tray

import (
	"context"
	"time"

	"golang.org/x/sys/windows"
)

// endLoopAfter ends this thread's message loop soon after ctx. With no taskbar, as over
// SSH or early at login, systray never gets ready, and would not end it by itself.
func endLoopAfter(ctx context.Context) {
	const quit = 0x12
	thread, post := windows.GetCurrentThreadId(), windows.NewLazySystemDLL("user32.dll").NewProc("PostThreadMessageW")
	context.AfterFunc(ctx, func() {
		time.Sleep(time.Second) // in which one that did get ready removes its icon
		_, _, _ = post.Call(uintptr(thread), quit, 0, 0)
	})
}
