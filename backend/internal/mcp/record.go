package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"osagent/internal/atomicfile"
	"osagent/internal/datadir"
)

// record is what every process knows of a server without starting it.
type record struct {
	// Key stands for the settings under which the rest was found.
	Key    string       `json:"key"`
	Listed bool         `json:"listed"`
	Tools  []listedTool `json:"tools"`
	// Problem is why it last failed, if it has not worked since.
	Problem string       `json:"problem,omitempty"`
	Locked  *lockedError `json:"locked,omitempty"`
}

type listedTool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	ReadOnly    bool            `json:"readOnly,omitempty"`
	// Problem says why its schema cannot be used.
	Problem string `json:"problem,omitempty"`
}

// filesOf returns the path of a server's files, without their endings.
func filesOf(dir datadir.Dir, name string) string {
	return filepath.Join(dir.Cache(), "mcp", clipName(plainName(name), 32)+"-"+digest(name))
}

type recordFile struct{ path, key string }

// read gives an empty record for a file that is missing, damaged or about other settings.
func (f recordFile) read() (r record) {
	data, err := os.ReadFile(f.path)
	if err != nil || json.Unmarshal(data, &r) != nil || r.Key != f.key {
		return record{Key: f.key}
	}
	return r
}

func (f recordFile) change(change func(*record)) { _ = f.tryChange(change) } // the log has the same news

func (f recordFile) tryChange(change func(*record)) error {
	r := f.read()
	change(&r)
	data, err := json.Marshal(r)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(f.path), 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(f.path, data, 0o600)
}

// markRunning lets other processes see that the server runs. The system takes the mark away however we end.
func (f recordFile) markRunning() (unmark func()) {
	mark := flock.New(f.path + ".lock")
	for range 10 { // another process may be looking just now
		if held, err := mark.TryRLock(); held || err != nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return func() { _ = mark.Close() }
}

func (f recordFile) running() bool {
	mark := flock.New(f.path+".lock", flock.SetFlag(os.O_RDWR))
	defer mark.Close()
	free, err := mark.TryLock()
	return err == nil && !free
}
