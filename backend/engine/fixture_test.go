package engine_test

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/internal/automation"
	"osagent/backend/internal/netguard"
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
	network    netguard.Network
	clock      automation.Clock
	// prompt is what play sends.
	prompt string
}

func newFixture(t *testing.T, settings string, replies ...modeltest.Reply) *fixture {
	testenv.Program(t, "bwrap")
	f := &fixture{t: t, dir: testenv.DataDir(t), model: modeltest.Start(t, replies...)}
	home := filepath.Dir(string(f.dir))
	testenv.SetHome(t, home)
	f.work = filepath.Join(home, "work")
	testenv.Must(t, os.Mkdir(f.work, 0o755))
	f.configure(settings)
	f.restart()
	t.Cleanup(func() { testenv.Must(t, f.Close()) })
	chat, err := f.CreateChat(protocol.NewChat{Workspace: f.work})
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
	f.Engine, err = engine.Open(f.dir, engine.Options{Origin: "test", Network: f.network, Clock: f.clock})
	testenv.Must(f.t, err)
}

func (f *fixture) send(text string) {
	_, err := f.Send(f.chat, protocol.Message{Text: text})
	testenv.Must(f.t, err)
}

// until reads the chat's events, from its snapshot on, until one satisfies done. A quick run is
// over before the watching starts, so done must find in a snapshot whatever it looks for in an event.
func (f *fixture) until(done func(protocol.Event) bool) {
	f.t.Helper()
	watcher, err := f.Watch(f.chat)
	testenv.Must(f.t, err)
	defer watcher.Close()
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	for {
		events, err := watcher.Next(ctx)
		if err != nil {
			f.t.Fatalf("%v, with the log ending in %+v", err, f.log[max(0, len(f.log)-3):])
		}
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

func (f *fixture) inHome(name string) string { return filepath.Join(filepath.Dir(f.work), name) }

func (f *fixture) newChat(request protocol.NewChat) {
	chat, err := f.CreateChat(request)
	testenv.Must(f.t, err)
	f.chat, f.log = chat.ID, nil
}

// play runs a script to its end. Each question gets the next of the answers, and one
// beyond them fails the test. It returns the questions.
func (f *fixture) play(answers []protocol.Answer, replies ...modeltest.Reply) []protocol.Question {
	f.t.Helper()
	var questions []protocol.Question
	f.playWith(func(question protocol.Question) protocol.Answer {
		if questions = append(questions, question); len(questions) > len(answers) {
			f.t.Fatalf("an unexpected question: %+v", question)
		}
		return answers[len(questions)-1]
	}, replies...)
	if len(questions) < len(answers) {
		f.t.Fatalf("%d questions, want %d: %+v", len(questions), len(answers), all[protocol.ToolResult](f))
	}
	return questions
}

func (f *fixture) playWith(answer func(protocol.Question) protocol.Answer, replies ...modeltest.Reply) {
	f.t.Helper()
	f.model.Add(replies...)
	f.send(cmp.Or(f.prompt, "go"))
	for {
		var last protocol.Record
		f.until(func(protocol.Event) bool {
			last = f.log[len(f.log)-1].Body.Value
			return last.Tag() == "question" || last.Tag() == "run_ended"
		})
		question, asked := last.(protocol.Question)
		if !asked {
			return
		}
		reply := answer(question)
		reply.QuestionID = question.ID
		testenv.Must(f.t, f.Answer(f.chat, reply))
	}
}

// commands runs commands that must succeed without a question, as one run.
func (f *fixture) commands(commands ...string) protocol.Receipt {
	f.t.Helper()
	var replies []modeltest.Reply
	for _, command := range commands {
		replies = append(replies, modeltest.Bash(command))
	}
	f.play(nil, append(replies, done)...)
	if receipt := latest[protocol.Receipt](f); len(receipt.Failed) > 0 {
		f.t.Fatalf("failed: %+v", all[protocol.ToolResult](f))
	}
	return latest[protocol.Receipt](f)
}

var (
	done   = modeltest.Say("ok")
	yes    = []protocol.Answer{{Approved: true}}
	no     = []protocol.Answer{{}}
	once   = []protocol.Answer{{Approved: true, Scope: protocol.Once}}
	chat   = []protocol.Answer{{Approved: true, Scope: protocol.ThisChat}}
	always = []protocol.Answer{{Approved: true, Scope: protocol.Always}}
)

func latest[R protocol.Record](f *fixture) R {
	f.t.Helper()
	records := all[R](f)
	if len(records) == 0 {
		f.t.Fatalf("no %T in %+v", records, f.log)
	}
	return records[len(records)-1]
}

func (f *fixture) run() string { return f.log[len(f.log)-1].Run }

func (f *fixture) undo(selection protocol.Selection) protocol.Restored {
	f.t.Helper()
	restored, err := f.History().Undo(f.t.Context(), engine.Within{Chat: f.chat}, selection)
	testenv.Must(f.t, err)
	return restored
}

func (f *fixture) redo(selection protocol.Selection) protocol.Restored {
	f.t.Helper()
	restored, err := f.History().Redo(f.t.Context(), engine.Within{Chat: f.chat}, selection)
	testenv.Must(f.t, err)
	return restored
}

func (f *fixture) write(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		testenv.Write(f.t, f.path(pairs[i]), pairs[i+1])
	}
}

// want checks files' contents. "-" stands for no file.
func (f *fixture) want(pairs ...string) {
	f.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		data, err := os.ReadFile(f.path(pairs[i]))
		if err != nil {
			data = []byte("-")
		}
		if string(data) != pairs[i+1] {
			f.t.Errorf("%s holds %.100q, want %q", pairs[i], data, pairs[i+1])
		}
	}
}
