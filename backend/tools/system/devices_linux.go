package system

import (
	"context"
	"os"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/xproto"

	"osagent/backend/internal/x11"
)

func batteries(context.Context) []string { return sysfsBatteries(os.DirFS("/sys/class/power_supply")) }

// screens prefers the kernel's list on Wayland, where X sees only scaled stand-ins.
func screens(context.Context) ([]screen, error) {
	connected := sysfsScreens(os.DirFS("/sys/class/drm"))
	if len(connected) > 0 && (os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("DISPLAY") == "") {
		return connected, nil
	}
	display, err := x11.Connect()
	if err != nil {
		return nil, err
	}
	defer display.Close()
	return randrScreens(display)
}

func randrScreens(display *xgb.Conn) ([]screen, error) {
	whole := xproto.Setup(display).DefaultScreen(display)
	// Not randr.Init, which writes global tables that other connections are reading.
	const name = "RANDR"
	extension, err := xproto.QueryExtension(display, uint16(len(name)), name).Reply()
	if err != nil || !extension.Present {
		return []screen{{name: "X screen", width: int(whole.WidthInPixels), height: int(whole.HeightInPixels)}}, nil
	}
	display.Extensions[name] = extension.MajorOpcode
	resources, err := randr.GetScreenResourcesCurrent(display, whole.Root).Reply()
	if err != nil {
		return nil, err
	}
	primary, err := randr.GetOutputPrimary(display, whole.Root).Reply()
	if err != nil {
		return nil, err
	}
	var found []screen
	for _, id := range resources.Outputs {
		output, err := randr.GetOutputInfo(display, id, resources.ConfigTimestamp).Reply()
		if err != nil || output.Crtc == 0 {
			continue
		}
		shown, err := randr.GetCrtcInfo(display, output.Crtc, resources.ConfigTimestamp).Reply()
		if err != nil {
			return nil, err
		}
		s := screen{name: string(output.Name), width: int(shown.Width), height: int(shown.Height), primary: id == primary.Output}
		for _, mode := range resources.Modes {
			if pixels := float64(mode.Htotal) * float64(mode.Vtotal); mode.Id == uint32(shown.Mode) && pixels > 0 {
				s.hertz = float64(mode.DotClock) / pixels
			}
		}
		found = append(found, s)
	}
	return found, nil
}
