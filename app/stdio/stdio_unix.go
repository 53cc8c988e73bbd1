//go:build unix

package stdio

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

func enableEscapes(*os.File) bool { return true }

func stopEcho() error {
	terminal, err := unix.IoctlGetTermios(unix.Stdin, getTerminal)
	if err != nil {
		return err
	}
	terminal.Lflag &^= unix.ECHO
	return unix.IoctlSetTermios(unix.Stdin, setTerminal, terminal)
}
