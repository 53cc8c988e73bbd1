package hardware

import (
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// largest leaves out integrated graphics, whose small share of the machine's memory is no faster.
func largest(cards []GPU) (best GPU) {
	for _, card := range cards {
		if card.Memory >= 3<<30 && card.Memory > best.Memory {
			best = card
		}
	}
	return best
}

// serverDevices reads the output of `llama-server --list-devices`.
func serverDevices(listing string) []GPU {
	return inMebibytes(`(?m)^\s+\w+: (.+) \(([1-9]\d{0,8}) MiB, \d+ MiB free\)`, listing)
}

// nvidiaCards reads nvidia-smi's lines of name and memory.
func nvidiaCards(listing string) []GPU { return inMebibytes(`(?m)^(.+), (\d{1,9}) MiB`, listing) }

func inMebibytes(pattern, listing string) (cards []GPU) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(listing, -1) {
		mebibytes, _ := strconv.ParseInt(match[2], 10, 64)
		cards = append(cards, GPU{Name: match[1], Memory: mebibytes << 20})
	}
	return cards
}

// amdCards reads Linux's /sys/class/drm.
func amdCards(drm fs.FS) (cards []GPU) {
	files, _ := fs.Glob(drm, "card*/device/mem_info_vram_total")
	for _, file := range files {
		bytes, _ := strconv.ParseInt(value(drm, file), 10, 64)
		cards = append(cards, GPU{Name: "AMD Radeon", Memory: bytes})
	}
	return cards
}

// discharging reads Linux's /sys/class/power_supply, where a mouse's battery has the scope Device.
func discharging(supplies fs.FS) bool {
	files, _ := fs.Glob(supplies, "*/status")
	for _, file := range files {
		if value(supplies, file) == "Discharging" && value(supplies, path.Join(path.Dir(file), "scope")) != "Device" {
			return true
		}
	}
	return false
}

func value(files fs.FS, name string) string {
	text, _ := fs.ReadFile(files, name)
	return strings.TrimSpace(string(text))
}
