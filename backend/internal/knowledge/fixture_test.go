package knowledge

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/knowledge/embedder"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

// What a search finds must not depend on how busy the machine is.
func init() { patience, vectorPatience = time.Minute, time.Minute }

// fixture is a home folder with a folder of documents, docs.
type fixture struct {
	t testing.TB
	*Base
	dir        datadir.Dir
	home, docs string
	// providerURL is where the one provider is, and offloaded the name of a file that is in the cloud.
	providerURL, offloaded atomic.Value
}

func newFixture(t testing.TB, files map[string]string) *fixture {
	f := &fixture{t: t, dir: testenv.DataDir(t)}
	f.home = filepath.Dir(string(f.dir))
	f.docs = filepath.Join(f.home, "docs")
	testenv.Must(t, os.Mkdir(f.docs, 0o755))
	for name, content := range files {
		f.write(name, content)
	}
	f.Base = f.process()
	return f
}

// process returns another's base on the same data folder.
func (f *fixture) process() *Base {
	b := Open(Options{
		Dir: f.dir, Home: f.home, Hidden: sandbox.Policy{Home: f.home, Data: f.dir}.Hidden, Changed: func() {},
		Reader:  func() reader.Options { return reader.Options{} },
		InCloud: func(info fs.FileInfo) bool { return info.Name() == f.offloaded.Load() },
		Settings: func() (config.Knowledge, error) {
			var saved struct{ Knowledge config.Knowledge }
			data, _ := os.ReadFile(f.dir.Config())
			_ = json.Unmarshal(data, &saved)
			return saved.Knowledge, nil
		},
		Provider: func(string, string) (embedder.Endpoint, error) {
			address := f.providerURL.Load().(string)
			return embedder.Endpoint{URL: address, Host: strings.TrimPrefix(address, "http://"), Key: func(context.Context) (string, error) { return "sk-secret", nil }}, nil
		},
	})
	f.t.Cleanup(func() { testenv.Must(f.t, b.Close()) })
	return b
}

func (f *fixture) path(name string) string { return filepath.Join(f.docs, name) }

func (f *fixture) write(name, content string) { testenv.Write(f.t, f.path(name), content) }

func (f *fixture) add() *fixture {
	_, err := f.Add(f.docs)
	testenv.Must(f.t, err)
	testenv.Must(f.t, f.Update(f.t.Context()))
	return f
}

func (f *fixture) search(text string) protocol.Found {
	f.t.Helper()
	found, err := f.Search(f.t.Context(), Question{Text: text, Limit: 10})
	testenv.Must(f.t, err)
	return found
}

func names(found protocol.Found) string {
	var list []string
	for _, passage := range found.Passages {
		list = append(list, filepath.Base(passage.Source.Path))
	}
	return strings.Join(list, " ")
}

func (f *fixture) finds(text, files string) {
	f.t.Helper()
	if got := names(f.search(text)); got != files {
		f.t.Errorf("%q found %q, not %q", text, got, files)
	}
}

func (f *fixture) notes(text, note string) {
	f.t.Helper()
	if got := strings.Join(f.search(text).Notes, " "); !strings.Contains(got, note) {
		f.t.Errorf("the notes are %q", got)
	}
}

func (f *fixture) overview() protocol.Knowledge {
	overview, err := f.Overview()
	testenv.Must(f.t, err)
	return overview
}

// indexed counts the passages that hold a text, without causing a scan.
func (f *fixture) indexed(text string) (count int) {
	db, err := f.database()
	testenv.Must(f.t, err)
	testenv.Must(f.t, db.QueryRow("SELECT count(*) FROM passages WHERE instr(text, ?)", text).Scan(&count))
	return count
}
