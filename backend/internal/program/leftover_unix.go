//go:build unix

package program

import (
	"os"
	"syscall"
)

// leftover returns what a pipe holds now, without waiting for more.
func leftover(pipe *os.File) []byte {
	const largestPipe = 1 << 20
	held, size := make([]byte, largestPipe), 0
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { size, _ = syscall.Read(int(fd), held) }) // an empty one gives an error
	}
	return held[:max(size, 0)]
}
