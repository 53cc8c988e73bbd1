package window

import (
	"errors"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	openClipboard           = user32.NewProc("OpenClipboard")
	closeClipboard          = user32.NewProc("CloseClipboard")
	getClipboardData        = user32.NewProc("GetClipboardData")
	registerClipboardFormat = user32.NewProc("RegisterClipboardFormatW")
	dragQueryFile           = windows.NewLazySystemDLL("shell32.dll").NewProc("DragQueryFileW")
	kernel32                = windows.NewLazySystemDLL("kernel32.dll")
	globalLock              = kernel32.NewProc("GlobalLock")
	globalUnlock            = kernel32.NewProc("GlobalUnlock")
	globalSize              = kernel32.NewProc("GlobalSize")
	moveMemory              = kernel32.NewProc("RtlMoveMemory")
)

const formatBitmap, formatText, formatFiles = 8, 13, 15

func (w *win32) clipboard() (Clipboard, error) {
	runtime.LockOSThread() // the clipboard is open for one thread
	defer runtime.UnlockOSThread()
	for tries := 1; call(openClipboard, 0) == 0; tries++ {
		if tries == 25 {
			return Clipboard{}, errors.New("another program is using the clipboard; try again")
		}
		time.Sleep(20 * time.Millisecond)
	}
	defer call(closeClipboard)
	return firstCopied(copiedFiles, copiedPNG, func() string { return windows.UTF16ToString(copiedAs[uint16](formatText)) })
}

func copiedAs[T byte | uint16](format uintptr) []T {
	memory := call(getClipboardData, format)
	if memory == 0 {
		return nil
	}
	start := call(globalLock, memory)
	defer call(globalUnlock, memory)
	unit := unsafe.Sizeof(T(0))
	data := make([]T, call(globalSize, memory)/unit)
	if start == 0 || len(data) == 0 {
		return nil
	}
	call(moveMemory, uintptr(unsafe.Pointer(&data[0])), start, uintptr(len(data))*unit)
	return data
}

func copiedFiles() (paths []string) {
	files := call(getClipboardData, formatFiles)
	if files == 0 {
		return nil
	}
	const count = 0xffffffff
	for i := range call(dragQueryFile, files, count, 0, 0) {
		path := make([]uint16, call(dragQueryFile, files, i, 0, 0)+1)
		call(dragQueryFile, files, i, uintptr(unsafe.Pointer(&path[0])), uintptr(len(path)))
		paths = append(paths, windows.UTF16ToString(path))
	}
	return paths
}

func copiedPNG() ([]byte, error) {
	if picture := copiedAs[byte](call(registerClipboardFormat, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("PNG"))))); picture != nil {
		return picture, nil
	}
	if bitmap := copiedAs[byte](formatBitmap); bitmap != nil {
		return bitmapToPNG(bitmap)
	}
	return nil, nil
}
