package hardware

import (
	"context"
	"strings"
)

// cards finds none, since llama.cpp's release for Intel Macs uses only the CPU.
func cards(context.Context) []GPU { return nil }

// OnBattery reports whether the computer is unplugged.
func OnBattery(ctx context.Context) bool {
	return strings.Contains(output(ctx, "/usr/bin/pmset", "-g", "batt"), "'Battery Power'")
}
