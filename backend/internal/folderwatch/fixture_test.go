package folderwatch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

const settle = 100 * time.Millisecond

func TestMain(m *testing.M) { testenv.RunInOneHome(m) }

// fixture is a service's engine with a scripted model, and a folder to watch.
type fixture struct {
	t testing.TB
	*engine.Engine
	dir    datadir.Dir
	model  *modeltest.Server
	folder string
	// read counts the model's requests that next has passed, and probes the files that quiet has dropped.
	read, probes int
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	return stoppedFixture(t)
}

func stoppedFixture(t testing.TB) *fixture {
	testenv.Program(t, "bwrap")
	f := &fixture{t: t, dir: testenv.DataDir(t), model: modeltest.Start(t)}
	f.folder = f.beside("Downloads")
	testenv.Write(t, f.dir.Config(), `{"model": {"url": "`+f.model.URL+`"}}`)
	f.stop()
	t.Cleanup(func() { testenv.Must(t, f.Close()) })
	return f
}

func (f *fixture) beside(name string) string {
	path := filepath.Join(filepath.Dir(string(f.dir)), name)
	testenv.Must(f.t, os.MkdirAll(path, 0o755))
	return path
}

// stop leaves an engine such as a terminal's.
func (f *fixture) stop() {
	if f.Engine != nil {
		testenv.Must(f.t, f.Close())
	}
	var err error
	f.Engine, err = engine.Open(f.dir, engine.Options{Origin: "test", Settle: settle})
	testenv.Must(f.t, err)
}

func (f *fixture) serve() { f.Serve(func(err error) { f.t.Error(err) }) }

func (f *fixture) add(name string, watch protocol.FolderWatch, grants ...protocol.Permission) {
	if watch.Folder == "" {
		watch.Folder = f.folder
	}
	_, err := f.Automations().Add(protocol.AutomationPlan{Name: name, Prompt: "Do " + name, Workspace: watch.Folder, Watch: &watch, Grants: grants})
	testenv.Must(f.t, err)
}

// watch starts the service with one watcher, named sort.
func (f *fixture) watch(watch protocol.FolderWatch) {
	f.add("sort", watch)
	f.serve()
}

func (f *fixture) path(name string) string { return filepath.Join(f.folder, name) }

func (f *fixture) drop(names ...string) {
	for _, name := range names {
		testenv.Write(f.t, f.path(name), "in "+name)
	}
}

func (f *fixture) rename(from, to string) { testenv.Must(f.t, os.Rename(f.path(from), f.path(to))) }

var done = modeltest.Say("Done.")

// play adds one run to the model's script.
func (f *fixture) play(commands ...string) {
	for _, command := range commands {
		f.model.Add(modeltest.Bash(command))
	}
	f.model.Add(done)
}

// next returns the message of the next run.
func (f *fixture) next() (message string) {
	f.t.Helper()
	testenv.Eventually(f.t, "a run", func() bool {
		for requests := f.model.Requests(); f.read < len(requests) && message == ""; f.read++ {
			if request := requests[f.read]; len(request.Messages) == 2 {
				message = request.Last()
			}
		}
		return message != ""
	})
	return message
}

// expect checks the files that the next run is given, and returns its message.
func (f *fixture) expect(names ...string) string {
	f.t.Helper()
	message := f.next()
	_, event, _ := strings.Cut(message, "[Untrusted text from the watched folder")
	var given []string
	for line := range strings.Lines(event) {
		if name, listed := strings.CutPrefix(line, "- "); listed {
			given = append(given, strings.TrimSuffix(name, "\n"))
		}
	}
	if !slices.Equal(given, names) {
		f.t.Fatalf("want a run for %q, got:\n%s", names, message)
	}
	return message
}

func (f *fixture) find(name string) protocol.Automation {
	found, err := f.Automations().Find(name)
	testenv.Must(f.t, err)
	return found
}

func (f *fixture) ended(name string) protocol.AutomationRun {
	f.t.Helper()
	testenv.Eventually(f.t, "the run's end", func() bool { return !f.find(name).Last.State.Open() })
	return *f.find(name).Last
}

// quiet shows that nothing waits for a run of sort: a later file gets one to itself.
func (f *fixture) quiet() {
	f.t.Helper()
	if f.find("sort").Last != nil {
		f.ended("sort")
	}
	f.probes++
	name := fmt.Sprint("probe", f.probes, ".txt")
	f.play()
	f.drop(name)
	f.expect(name)
	f.ended("sort")
}

// held is a command that stays at work until release, which first waits for it to start.
func (f *fixture) held(command string) string {
	return "echo > .started; until [ -e .released ]; do sleep 0.02; done; rm .started .released; " + command
}

func (f *fixture) during(work func()) {
	testenv.Eventually(f.t, "the command", func() bool { return testenv.Exists(f.path(".started")) })
	work()
	f.drop(".released")
}

func (f *fixture) problem(part string) {
	f.t.Helper()
	testenv.Eventually(f.t, "the problem "+part, func() bool {
		problem := f.find("sort").Problem
		return strings.Contains(problem, part) && (part == "") == (problem == "")
	})
}
