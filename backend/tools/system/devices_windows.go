package system

import (
	"context"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32               = windows.NewLazySystemDLL("user32.dll")
	enumDisplayDevices   = user32.NewProc("EnumDisplayDevicesW")
	enumDisplaySettings  = user32.NewProc("EnumDisplaySettingsW")
	getSystemPowerStatus = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetSystemPowerStatus")
)

func batteries(context.Context) []string {
	var status powerStatus
	if ok, _, _ := getSystemPowerStatus.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return nil
	}
	return status.batteries()
}

// displayDevice is DISPLAY_DEVICEW.
type displayDevice struct {
	size        uint32
	name        [32]uint16
	description [128]uint16
	state       uint32
	_           [256]uint16
}

// deviceMode is DEVMODEW, of 220 bytes.
type deviceMode struct {
	_                       [34]uint16
	size                    uint16
	_                       [51]uint16
	width, height, _, hertz uint32
	_                       [8]uint32
}

// deviceAt returns an adapter, or given an adapter's name, one of its monitors.
func deviceAt(adapter *uint16, index uintptr) (device displayDevice, found bool) {
	device.size = uint32(unsafe.Sizeof(device))
	ok, _, _ := enumDisplayDevices.Call(uintptr(unsafe.Pointer(adapter)), index, uintptr(unsafe.Pointer(&device)), 0)
	return device, ok != 0
}

func screens(context.Context) ([]screen, error) {
	const attached, primary, currentSettings = 1, 4, 0xffffffff
	var found []screen
	for i := uintptr(0); ; i++ {
		adapter, exists := deviceAt(nil, i)
		if !exists {
			return found, nil
		}
		mode := deviceMode{size: uint16(unsafe.Sizeof(deviceMode{}))}
		ok, _, _ := enumDisplaySettings.Call(uintptr(unsafe.Pointer(&adapter.name[0])), currentSettings, uintptr(unsafe.Pointer(&mode)))
		if ok == 0 || adapter.state&attached == 0 {
			continue
		}
		name := adapter.name[:]
		if monitor, exists := deviceAt(&adapter.name[0], 0); exists {
			name = monitor.description[:]
		}
		found = append(found, screen{
			name: windows.UTF16ToString(name), width: int(mode.width), height: int(mode.height), hertz: float64(mode.hertz), primary: adapter.state&primary != 0,
		})
	}
}
