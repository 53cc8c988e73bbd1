package system

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/internal/testenv"
)

func TestTheClock(t *testing.T) {
	w := tooltest.New(t)
	w.Tools = []agent.Tool{clockTool(func() time.Time { return time.Date(2025, 7, 1, 23, 30, 0, 0, time.UTC) })}
	for zone, want := range map[string]string{
		"Asia/Tokyo": `"2025-07-02T08:30:00+09:00","weekday":"Wednesday"`, "new york": "19:30:00-04:00", "utc": "23:30:00Z",
		"UTC+5:30": "05:00:00+05:30", "GMT-3": "20:30:00-03:00", "+0200": "01:30:00+02:00",
	} {
		w.Call("datetime_now", `{"timezone":"`+zone+`"}`).Says(want)
	}
	for _, zone := range []string{"EST", "Atlantis", "../../etc/passwd"} {
		w.Call("datetime_now", `{"timezone":"`+zone+`"}`).Fails("no time zone")
	}
}

func TestThisComputer(t *testing.T) {
	w := tooltest.New(t)
	w.Tools = New(Options{})
	w.Call("datetime_now", `{}`).Says(fmt.Sprint(time.Now().Year()))
	w.Call("system_status", `{}`).Says(fmt.Sprint(runtime.NumCPU(), " logical core"), "% busy", "B available of", "Up for", "Battery")
	if lines := w.Call("storage_list", `{}`).Omits("/proc").Results(); !regexp.MustCompile(`^/ \(.+\): [\d.]+ .?B free of [\d.]+ .B$`).MatchString(lines[0]) {
		t.Errorf("got %q", lines)
	}
	testenv.StartDisplay(w)
	w.Call("display_list", `{}`).Says("1 screen", "800×600")
}

func TestWorkThatHangsIsGivenUp(t *testing.T) {
	if _, err := within(t.Context(), time.Millisecond, func(context.Context) (int, error) { <-t.Context().Done(); return 1, nil }); err == nil {
		t.Error("no error")
	}
}

func TestEachSystemsAnswers(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text + "\n")} }
	mac, _ := profilerScreens([]byte(`{"SPDisplaysDataType":[{"spdisplays_ndrvs":[
		{"_name":"Color LCD","_spdisplays_resolution":"1512 x 982 @ 120.00Hz","spdisplays_main":"spdisplays_yes"},{"_name":"TV","_spdisplays_resolution":"1920 x 1080"}]},{}]}`))
	for _, c := range [][2]string{
		{fmt.Sprint(mac), "[Color LCD: 1512×982, 120 Hz, primary TV: 1920×1080]"},
		{fmt.Sprint(sysfsScreens(fstest.MapFS{
			"card0-eDP-1/status": file("connected"), "card0-eDP-1/modes": file("2560x1600\n800x600"), "card0-DP-1/status": file("disconnected"),
		})), "[eDP-1: 2560×1600 native]"},
		{fmt.Sprint(sysfsBatteries(fstest.MapFS{
			"AC/type": file("Mains"), "BAT0/type": file("Battery"), "BAT0/capacity": file("81"), "BAT0/status": file("Charging"),
			"mouse/type": file("Battery"), "mouse/capacity": file("5"), "mouse/scope": file("Device"),
		})), "[81%, charging]"},
		{fmt.Sprint(pmsetBatteries("Now drawing from 'Battery Power'\n -InternalBattery-0 (id=1)\t64%; discharging; 3:10 remaining present: true\n")), "[64%, discharging]"},
		{fmt.Sprint(powerStatus{mains: 1, flags: 9, percent: 70}.batteries(), powerStatus{mains: 1, flags: 128, percent: 255}.batteries()), "[70%, charging] []"},
		{systemName("darwin", "darwin", "15.1"), "macOS 15.1"},
		{fmt.Sprint(usersVolumes([]volume{
			{"/home", "/dev/sda2", "btrfs"}, {"/", "/dev/sda2", "btrfs"}, {"/snap/a/1", "/dev/loop0", "squashfs"}, {"/run", "tmpfs", "tmpfs"},
			{"/System/Volumes/VM", "/dev/disk3s6", "apfs"}, {"/mnt/nas", "nas:/x", "nfs4"}, {`C:\`, `C:\`, "fixed"},
		})), `[{/ /dev/sda2 btrfs} {/mnt/nas nas:/x nfs4} {C:\ C:\ fixed}]`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func FuzzZone(f *testing.F) {
	f.Add("UTC+5:30")
	f.Fuzz(func(t *testing.T, name string) {
		if zone, err := findZone(name); (zone == nil) == (err == nil) {
			t.Errorf("%v, %v", zone, err)
		}
	})
}
