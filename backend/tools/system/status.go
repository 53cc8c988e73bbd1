package system

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

// status leaves out whatever the system will not tell.
func status(ctx context.Context) (report.List, error) {
	var list report.List
	add := func(format string, values ...any) { list.Lines = append(list.Lines, fmt.Sprintf(format, values...)) }
	platform, _, version, _ := host.PlatformInformationWithContext(ctx)
	list.Summary = systemName(runtime.GOOS, platform, version)
	add("System: %s, %s", list.Summary, runtime.GOARCH)
	processor := prose.Count(runtime.NumCPU(), "logical core")
	if models, err := cpu.InfoWithContext(ctx); err == nil && len(models) > 0 && models[0].ModelName != "" {
		processor = strings.TrimSpace(models[0].ModelName) + ", " + processor
	}
	if busy, err := cpu.PercentWithContext(ctx, 250*time.Millisecond, false); err == nil && len(busy) > 0 {
		processor += fmt.Sprintf(", %.0f%% busy", busy[0])
	}
	add("Processor: %s", processor)
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		add("Memory: %s available of %s", prose.Size(memory.Available), prose.Size(memory.Total))
	}
	if seconds, err := host.UptimeWithContext(ctx); err == nil {
		add("Up for: %s, %s, %s", prose.Count(int(seconds/86400), "day"), prose.Count(int(seconds/3600%24), "hour"), prose.Count(int(seconds/60%60), "minute"))
	}
	charges := batteries(ctx)
	for _, charge := range charges {
		add("Battery: %s", charge)
	}
	if len(charges) == 0 {
		add("Battery: none found")
	}
	return list, nil
}

func systemName(system, platform, version string) string {
	switch system {
	case "darwin":
		platform = "macOS"
	case "linux":
		platform = "Linux " + platform
	}
	return strings.Join(strings.Fields(platform+" "+version), " ")
}

func readValue(files fs.FS, names ...string) string {
	data, _ := fs.ReadFile(files, path.Join(names...))
	return strings.TrimSpace(string(data))
}

// sysfsBatteries reads Linux's power_supply class, without the batteries of mice and the like.
func sysfsBatteries(supplies fs.FS) []string {
	var charges []string
	entries, _ := fs.ReadDir(supplies, ".")
	for _, entry := range entries {
		value := func(name string) string { return readValue(supplies, entry.Name(), name) }
		if value("type") == "Battery" && value("scope") != "Device" && value("capacity") != "" {
			charges = append(charges, value("capacity")+"%, "+strings.ToLower(value("status")))
		}
	}
	return charges
}

// pmsetBatteries reads the output of macOS's `pmset -g batt`.
func pmsetBatteries(output string) []string {
	var charges []string
	for line := range strings.Lines(output) {
		name, rest, _ := strings.Cut(line, "\t")
		if fields := strings.Split(rest, ";"); strings.Contains(name, "InternalBattery") && len(fields) > 1 && strings.Contains(fields[0], "%") {
			charges = append(charges, strings.TrimSpace(fields[0])+", "+strings.TrimSpace(fields[1]))
		}
	}
	return charges
}

// powerStatus is Windows's SYSTEM_POWER_STATUS.
type powerStatus struct {
	mains, flags, percent, _ byte
	_                        [2]uint32
}

func (s powerStatus) batteries() []string {
	const charging, absent = 8, 128
	state := "discharging"
	switch {
	case s.flags&absent != 0 || s.percent > 100:
		return nil
	case s.flags&charging != 0:
		state = "charging"
	case s.mains == 1:
		state = "not charging"
	}
	return []string{fmt.Sprintf("%d%%, %s", s.percent, state)}
}
