//go:build !windows

package knowledge

import (
	"path/filepath"
	"syscall"
)

func isMount(folder string) bool {
	var own, above syscall.Stat_t
	return syscall.Stat(folder, &own) == nil && syscall.Stat(filepath.Dir(folder), &above) == nil && own.Dev != above.Dev
}
