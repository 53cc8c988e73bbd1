package sandbox

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func pathOf(file *os.File) (string, error) {
	buffer := make([]byte, unix.PathMax)
	var pinner runtime.Pinner // the address is passed as an integer
	pinner.Pin(&buffer[0])
	defer pinner.Unpin()
	_, err := unix.FcntlInt(file.Fd(), unix.F_GETPATH, int(uintptr(unsafe.Pointer(&buffer[0]))))
	return unix.ByteSliceToString(buffer), err
}

// birthTime is not needed where a new file never gets the number of an old one.
func birthTime(string) int64 { return 0 }
