package system

import (
	"context"
	"os/exec"
)

func batteries(ctx context.Context) []string {
	output, _ := exec.CommandContext(ctx, "/usr/bin/pmset", "-g", "batt").Output()
	return pmsetBatteries(string(output))
}

func screens(ctx context.Context) ([]screen, error) {
	output, err := exec.CommandContext(ctx, "/usr/sbin/system_profiler", "-json", "SPDisplaysDataType").Output()
	if err != nil {
		return nil, err
	}
	return profilerScreens(output)
}
