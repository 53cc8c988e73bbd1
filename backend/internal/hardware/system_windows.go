package hardware

import (
	"context"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// cards reads the display adapters' entries in the registry.
func cards(context.Context) (found []GPU) {
	const adapters = `SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}`
	class, err := registry.OpenKey(registry.LOCAL_MACHINE, adapters, registry.ENUMERATE_SUB_KEYS)
	if err != nil {
		return nil
	}
	defer func() { _ = class.Close() }()
	names, _ := class.ReadSubKeyNames(0)
	for _, name := range names {
		if adapter, err := registry.OpenKey(class, name, registry.QUERY_VALUE); err == nil {
			description, _, _ := adapter.GetStringValue("DriverDesc")
			bytes, _, _ := adapter.GetIntegerValue("HardwareInformation.qwMemorySize")
			found = append(found, GPU{Name: description, Memory: int64(bytes)})
			_ = adapter.Close()
		}
	}
	return found
}

// OnBattery reports whether the computer is unplugged.
func OnBattery(context.Context) bool {
	var status struct { // SYSTEM_POWER_STATUS
		mains byte
		_     [3]byte
		_     [2]uint32
	}
	ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetSystemPowerStatus").Call(uintptr(unsafe.Pointer(&status)))
	return ok != 0 && status.mains == 0
}

// FreeDisk returns the bytes that can still be written in a folder.
func FreeDisk(folder string) (int64, error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return int64(free), err
}
