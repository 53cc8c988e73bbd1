package hardware

import (
	"context"
	"os"
)

func cards(ctx context.Context) []GPU {
	return append(amdCards(os.DirFS("/sys/class/drm")), nvidiaCards(output(ctx, "nvidia-smi", "--query-gpu=name,memory.total", "--format=csv,noheader"))...)
}

// OnBattery reports whether the computer is unplugged.
func OnBattery(context.Context) bool { return discharging(os.DirFS("/sys/class/power_supply")) }
