package notify

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestWithNoBusANoteIsRefusedAndNothingElseFails(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "none"))
	n := New(func(Note, Action) {})
	if err := n.Show(Note{Title: "Done"}); err == nil || !strings.Contains(err.Error(), "no D-Bus session") || len(n.shown) != 0 {
		t.Errorf("%v, %+v", err, n.shown)
	}
	n.Withdraw(func(Note) bool { return true })
}
