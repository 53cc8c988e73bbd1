package agents

import (
	"reflect"
	"testing"
)

func FuzzWhatIsReadSurvivesAnExport(f *testing.F) {
	f.Add(Starter)
	f.Add("name: x\ntools: []\nskills: [a, \"b*\"]\npolicy: off\ntask: |\n  one\n  two\n")
	f.Fuzz(func(t *testing.T, text string) {
		profile, _, err := parse(text)
		if err != nil {
			return
		}
		exported, err := withName(text, "named")
		if again, name, readErr := parse(exported); err == nil && readErr == nil && (name != "named" || !reflect.DeepEqual(again.Tools, profile.Tools) || again.Policy != profile.Policy) {
			t.Errorf("%q became %q", text, exported)
		}
	})
}
