package sandbox

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/internal/testenv"
)

func TestATokenHoldsItsFoldersAndTheirDenials(t *testing.T) {
	f := newFixture(t)
	f.forced = &Support{Kind: RestrictedToken}
	testenv.Write(t, f.inHome("work/.git/config"), "")
	testenv.Write(t, f.inHome("work/cluster"), "")
	t.Setenv("KUBECONFIG", f.inHome("work/cluster"))
	held := func() map[string]bool {
		denies, identities := map[string]bool{}, map[string]bool{}
		for _, c := range f.view().capabilities() {
			denies[strings.TrimPrefix(c.path, f.Home)], identities[c.sid] = c.deny, true
		}
		if len(identities) != len(denies) {
			t.Error("two paths share an identity")
		}
		return denies
	}
	want := map[string]bool{"/work": false, "/.osagent/sessions/mine/tmp": false, "/work/.git/config": true, "/work/cluster": true}
	if got := held(); !maps.Equal(got, want) || f.view().Enforces(f.inHome("work/.git/config")) || f.view().BlocksNetwork() {
		t.Errorf("held = %v, or too much is claimed", got)
	}
	f.Approved = []string{f.inHome("work/.git/config")}
	if delete(want, "/work/.git/config"); !maps.Equal(held(), want) {
		t.Errorf("held = %v", held())
	}
	f.Writable = []string{"~"}
	if got := held(); got["/.osagent"] || !got["/.osagent/.run"] || !got["/.ssh"] {
		t.Errorf("held = %v", got)
	}
}

// listsInMemory stands in for Windows.
type listsInMemory struct {
	entries map[string]bool
	adds    int
	failure error
}

func (l *listsInMemory) has(c capability) bool     { return l.entries[c.sid] }
func (l *listsInMemory) remove(c capability) error { delete(l.entries, c.sid); return nil }

func (l *listsInMemory) add(c capability) error {
	l.entries[c.sid] = true
	l.adds++
	return l.failure
}

func TestPermissionsAreSetOnceAndRemovedWhenUnused(t *testing.T) {
	book, system, now := ledger(t.TempDir()), &listsInMemory{entries: map[string]bool{}, failure: errors.New("cut short")}, time.Now()
	a, b := capability{path: t.TempDir(), sid: "a"}, capability{path: t.TempDir(), sid: "b"}
	if err := book.install([]capability{a}, system, now); err == nil || !strings.Contains(err.Error(), a.path) {
		t.Errorf("error = %v", err)
	}
	system.failure = nil
	for _, held := range [][]capability{{a, b}, {a, b}} {
		testenv.Must(t, book.install(held, system, now))
	}
	for days := range 3 {
		testenv.Must(t, book.install([]capability{b}, system, now.AddDate(0, 0, 20*days)))
	}
	records, _ := os.ReadDir(string(book))
	if left := slices.Collect(maps.Keys(system.entries)); system.adds != 3 || !slices.Equal(left, []string{"b"}) || len(records) != 1 {
		t.Errorf("%d additions; left: %v, %v", system.adds, left, records)
	}
}

func TestThePowerShellTrialTellsConfinedFromUnconfined(t *testing.T) {
	testenv.Program(t, "pwsh")
	f := newFixture(t)
	t.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	t.Setenv("POWERSHELL_UPDATECHECK", "Off")
	if err := runTrial(Support{Kind: None}, powerShellTrial()); err == nil || !strings.Contains(err.Error(), "could write") {
		t.Errorf("unconfined: %v", err)
	}
	testenv.Must(t, runTrial(f.view().Support, powerShellTrial()))
}
