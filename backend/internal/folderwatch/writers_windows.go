package folderwatch

import (
	"errors"

	"golang.org/x/sys/windows"

	"osagent/backend/internal/snapshot"
)

// beingWritten opens each file without sharing it with writers, which is refused while it has one.
func beingWritten(files map[string]snapshot.State) map[string]bool {
	open := map[string]bool{}
	for path := range files {
		name, err := windows.UTF16PtrFromString(path)
		if err != nil {
			continue
		}
		file, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_NO_RECALL, 0)
		if open[path] = errors.Is(err, windows.ERROR_SHARING_VIOLATION); err == nil {
			_ = windows.CloseHandle(file)
		}
	}
	return open
}
