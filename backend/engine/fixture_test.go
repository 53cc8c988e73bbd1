package engine_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// fixture is one chat in a real workspace and sandbox, with a scripted model.
type fixture struct {
	t *testing.T
	*engine.Engine
	dir        datadir.Dir
	model      *modeltest.Server
	chat, work string
	log        []protocol.Entry
}

func newFixture(t *testing.T, settings string, replies ...modeltest.Reply) *fixture {
	testenv.Program(t, "bwrap")
	f := &fixture{t: t, dir: testenv.DataDir(t), model: modeltest.Start(t, replies...)}
	home := filepath.Dir(string(f.dir))
	t.Setenv("HOME", home)
	f.work = filepath.Join(home, "work")
	testenv.Must(t, os.Mkdir(f.work, 0o755))
	f.configure(settings)
	f.restart()
	t.Cleanup(func() { testenv.Must(t, f.Close()) })
	chat, err := f.CreateChat(f.work)
	testenv.Must(t, err)
	f.chat = chat.ID
	return f
}

func (f *fixture) configure(settings string) {
	testenv.Write(f.t, f.dir.Config(), `{"model": {"url": "`+f.model.URL+`"}, `+settings+`}`)
}

func (f *fixture) restart() {
	if f.Engine != nil {
		testenv.Must(f.t, f.Close())
	}
	var err error
	f.Engine, err = engine.Open(f.dir, engine.Options{Origin: "test"})
	testenv.Must(f.t, err)
}

func (f *fixture) send(text string) {
	_, err := f.Send(f.chat, protocol.Message{Text: text})
	testenv.Must(f.t, err)
}

// until reads the chat's events, from its snapshot on, until one satisfies done.
func (f *fixture) until(done func(protocol.Event) bool) {
	f.t.Helper()
	watcher, err := f.Watch(f.chat)
	testenv.Must(f.t, err)
	defer watcher.Close()
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	for {
		events, err := watcher.Next(ctx)
		testenv.Must(f.t, err)
		for _, event := range events {
			switch event := event.(type) {
			case protocol.Snapshot:
				f.log = event.Entries
			case protocol.Entry:
				f.log = append(f.log, event)
			}
			if done(event) {
				return
			}
		}
	}
}

// await waits until the log ends in an R, and returns it.
func await[R protocol.Record](f *fixture) (last R) {
	f.t.Helper()
	f.until(func(protocol.Event) (found bool) {
		last, found = f.log[len(f.log)-1].Body.Value.(R)
		return found
	})
	return last
}

func all[R protocol.Record](f *fixture) []R {
	var records []R
	for _, entry := range f.log {
		if record, ok := entry.Body.Value.(R); ok {
			records = append(records, record)
		}
	}
	return records
}

// use has the model make one call, and returns its result.
func (f *fixture) use(tool, arguments string) protocol.ToolResult {
	f.t.Helper()
	f.model.Add(modeltest.Call(tool, arguments), modeltest.Say("ok"))
	f.send("go")
	if end := await[protocol.RunEnded](f); end.Status != protocol.Finished {
		f.t.Fatalf("end = %+v", end)
	}
	results := all[protocol.ToolResult](f)
	return results[len(results)-1]
}

func (f *fixture) path(name string) string { return filepath.Join(f.work, name) }
