package system

import (
	"context"

	"golang.org/x/sys/windows"
)

var driveKinds = map[uint32]string{
	windows.DRIVE_FIXED: "fixed", windows.DRIVE_REMOVABLE: "removable", windows.DRIVE_REMOTE: "network",
	windows.DRIVE_CDROM: "optical", windows.DRIVE_RAMDISK: "memory",
}

// volumes does without gopsutil's disk package, which writes to the registry as it loads.
func volumes(context.Context) ([]volume, error) {
	letters, err := windows.GetLogicalDrives()
	var all []volume
	for i := range rune(26) {
		if path := string('A'+i) + `:\`; letters>>i&1 != 0 {
			all = append(all, volume{path, path, driveKinds[windows.GetDriveType(windows.StringToUTF16Ptr(path))]})
		}
	}
	return all, err
}

func spaceOn(_ context.Context, path string) (room space, err error) {
	err = windows.GetDiskFreeSpaceEx(windows.StringToUTF16Ptr(path), &room.free, &room.total, nil)
	return room, err
}
