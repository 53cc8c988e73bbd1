package system

import (
	"strings"
	"testing"
	"testing/fstest"
)

func FuzzBatteriesAndScreens(f *testing.F) {
	f.Add("Now drawing from 'AC Power'\n -InternalBattery-0 (id=1)\t80%; charging; 1:02 remaining present: true\n")
	f.Add(`{"SPDisplaysDataType":[{"spdisplays_ndrvs":[{"_name":"LCD","_spdisplays_resolution":"1440 x 900 @ 60.00Hz"}]}]}`)
	f.Add("InternalBattery\t; ")
	f.Add("1920x1080i\n")
	f.Fuzz(func(t *testing.T, output string) {
		screens, _ := profilerScreens([]byte(output))
		for _, found := range append(screens, sysfsScreens(fstest.MapFS{"card0-A/status": {Data: []byte("connected")}, "card0-A/modes": {Data: []byte(output)}})...) {
			_ = found.String()
		}
		if batteries := pmsetBatteries(output); len(batteries) > strings.Count(output, "%") {
			t.Errorf("%q", batteries)
		}
	})
}
