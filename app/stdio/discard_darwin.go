package stdio

import "golang.org/x/sys/unix"

func discardTyped() error { return unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCFLUSH, unix.TCIFLUSH) }
