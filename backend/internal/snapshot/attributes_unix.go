//go:build unix

package snapshot

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// maxAttributes holds tags, quarantine marks and ACLs, but not a large resource fork.
const maxAttributes = 16 << 10

// readAttributes returns an open file's extended attributes, packed.
func readAttributes(file *os.File) string {
	var names [1024]byte
	length, err := unix.Flistxattr(int(file.Fd()), names[:])
	if err != nil || length == 0 {
		return ""
	}
	var packed []byte
	value := make([]byte, maxAttributes)
	for name := range strings.SplitSeq(strings.TrimSuffix(string(names[:length]), "\x00"), "\x00") {
		// The system labels a new file itself.
		if length, err := unix.Fgetxattr(int(file.Fd()), name, value); err == nil && len(packed)+length <= maxAttributes && name != "security.selinux" {
			packed = appendText(appendText(packed, name), string(value[:length]))
		}
	}
	return string(packed)
}

// writeAttributes sets those that the disk and the user's rights allow.
func writeAttributes(file *os.File, packed string) {
	for d := (decoder{data: []byte(packed)}); len(d.data) > 0 && !d.damaged; {
		_ = unix.Fsetxattr(int(file.Fd()), string(d.bytes()), d.bytes(), 0)
	}
}
