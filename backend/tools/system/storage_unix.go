//go:build unix

package system

import (
	"context"

	"github.com/shirou/gopsutil/v4/disk"
)

func volumes(ctx context.Context) ([]volume, error) {
	partitions, err := disk.PartitionsWithContext(ctx, true)
	all := make([]volume, len(partitions))
	for i, partition := range partitions {
		all[i] = volume{partition.Mountpoint, partition.Device, partition.Fstype}
	}
	return all, err
}

func spaceOn(ctx context.Context, path string) (space, error) {
	usage, err := disk.UsageWithContext(ctx, path)
	if err != nil {
		return space{}, err
	}
	return space{usage.Free, usage.Total}, nil
}
