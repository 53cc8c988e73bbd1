//go:build unix

package hardware

import "golang.org/x/sys/unix"

// FreeDisk returns the bytes that can still be written in a folder.
func FreeDisk(folder string) (int64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(folder, &disk)
	return int64(disk.Bavail * uint64(disk.Bsize)), err
}
