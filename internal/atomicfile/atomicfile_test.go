package atomicfile_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"osagent/internal/atomicfile"
	"osagent/internal/testenv"
)

func TestAFileIsReplacedThoughSomeoneIsReadingIt(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "config.json")
	testenv.Write(t, path, "old")
	reader, err := os.Open(path)
	testenv.Must(t, err)
	defer reader.Close()
	time.AfterFunc(50*time.Millisecond, func() { reader.Close() })
	testenv.Must(t, atomicfile.Write(path, []byte("new"), 0o600))
	if entries, _ := os.ReadDir(folder); testenv.Read(t, path) != "new" || len(entries) != 1 {
		t.Errorf("it holds %q, among %v", testenv.Read(t, path), entries)
	}
}
