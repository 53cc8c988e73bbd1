package sandbox

import (
	"os"
	"strconv"
	"strings"
)

func pathOf(file *os.File) (string, error) {
	path, err := os.Readlink("/proc/self/fd/" + strconv.Itoa(int(file.Fd())))
	return strings.TrimSuffix(path, " (deleted)"), err
}
