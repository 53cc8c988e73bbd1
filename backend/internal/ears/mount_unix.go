//go:build !windows

package ears

import (
	"path/filepath"
	"syscall"
)

// IsMount reports whether a disk is mounted at a folder. Unmounted, it leaves the folder there, and no watch hears of it.
func IsMount(folder string) bool {
	var own, above syscall.Stat_t
	return syscall.Stat(folder, &own) == nil && syscall.Stat(filepath.Dir(folder), &above) == nil && own.Dev != above.Dev
}
