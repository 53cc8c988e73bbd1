package hardware

import (
	"testing"
	"testing/fstest"
)

func TestThisMachineIsDescribed(t *testing.T) {
	free, err := FreeDisk(t.TempDir())
	if machine := Detect(t.Context(), ""); machine.Cores < 1 || machine.Memory < 1<<28 || free <= 0 || err != nil {
		t.Errorf("%+v, %d free, %v", machine, free, err)
	}
}

func TestCardsAreReadFromEachSource(t *testing.T) {
	drm := fstest.MapFS{"card0/device/mem_info_vram_total": {Data: []byte("536870912\n")}, "card1/device/mem_info_vram_total": {Data: []byte("8589934592\n")}}
	for want, cards := range map[GPU][]GPU{
		{}:                         append(serverDevices("Available devices:\n  BLAS: MKL (0 MiB, 0 MiB free)\n"), amdCards(drm)[0]),
		{"AMD Radeon", 8 << 30}:    amdCards(drm),
		{"RTX 4060", 8188 << 20}:   nvidiaCards("T400, 2048 MiB\nRTX 4060, 8188 MiB\n"),
		{"Radeon (RADV)", 4 << 30}: serverDevices("Available devices:\n  Vulkan0: Radeon (RADV) (4096 MiB, 4000 MiB free)\n"),
	} {
		if got := largest(cards); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestOnlyTheComputersOwnBatteryCounts(t *testing.T) {
	supplies := fstest.MapFS{"mouse/status": {Data: []byte("Discharging\n")}, "mouse/scope": {Data: []byte("Device\n")}, "BAT0/status": {Data: []byte("Charging\n")}}
	plugged := discharging(supplies)
	if supplies["BAT0/status"].Data = []byte("Discharging\n"); plugged || !discharging(supplies) {
		t.Errorf("discharging when plugged in: %v; when not: %v", plugged, discharging(supplies))
	}
}
