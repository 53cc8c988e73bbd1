package desktop

import (
	"reflect"
	"slices"
	"testing"
)

func FuzzStartApps(f *testing.F) {
	f.Add(`[{"Name":"Calculator","AppID":"x!App"}]`, "calc")
	f.Add("Calculator\tx!App\r\n", "Calculator")
	f.Fuzz(func(t *testing.T, output, name string) {
		apps := parseStartApps(output)
		if chosen, err := chooseApp(apps, name); err == nil && !slices.ContainsFunc(apps, func(listed app) bool { return reflect.DeepEqual(listed, chosen) }) {
			t.Errorf("%+v is not listed", chosen)
		}
	})
}
