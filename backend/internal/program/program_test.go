//go:build unix

package program

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"osagent/internal/testenv"
)

// lateWriter lets the program go on at the first write, and then stalls until the pipes' deadline has passed.
type lateWriter struct{ stall func() }

func (w lateWriter) Write(data []byte) (int, error) {
	w.stall()
	return len(data), nil
}

func TestOutputIsWholeHoweverLateItIsRead(t *testing.T) {
	folder := t.TempDir()
	late := lateWriter{sync.OnceFunc(func() {
		_ = os.WriteFile(filepath.Join(folder, "read"), nil, 0o600) // or else the program meets its limit
		time.Sleep(2 * lingerTime)
	})}
	ended, err := Program{
		Argv:   []string{"sh", "-c", "echo first; until test -e read; do sleep 0.01; done; echo last"},
		Folder: folder, Limit: time.Minute, Live: late, Merged: true,
	}.Run(t.Context())
	if testenv.Must(t, err); ended.Errors != "first\nlast\n" {
		t.Errorf("it printed %q", ended.Errors)
	}
}
