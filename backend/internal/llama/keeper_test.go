package llama

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

// Clients start their own program as the keeper, which here is the test binary.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == KeeperCommand {
		if dir, err := datadir.Open(); err != nil || Keep(context.Background(), dir) != nil {
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

type fixture struct {
	t   *testing.T
	dir datadir.Dir
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	return fixture{t, testenv.DataDir(t)}
}

// spec gives the test model a path of its own, by which its server can be found.
func (f fixture) spec(name string) Spec {
	path := filepath.Join(f.dir.Models(), name)
	testenv.Must(f.t, os.Symlink(testenv.Model(f.t), path))
	return Spec{Program: testenv.Program(f.t, "llama-server"), Model: path, ContextSize: 1024}
}

func (f fixture) client() *Client {
	client := NewClient(f.dir)
	f.t.Cleanup(client.Close)
	return client
}

func (f fixture) serverFor(spec Spec) testenv.Process {
	f.t.Helper()
	found := testenv.Find(f.t, "-m "+spec.Model)
	if len(found) != 1 {
		f.t.Fatalf("servers: %v", found)
	}
	return found[0]
}

// ask gets a real reply. during runs once, at its first word.
func (f fixture) ask(client *Client, spec Spec, during func()) (retries int) {
	chat := model.NewChat(model.Config{URL: "http://keeper/v1", Transport: client.Transport(spec, Urgent)})
	request := model.Request{Messages: []model.Message{{Role: model.User, Content: "What is the capital of France?"}}}
	response, err := chat.Stream(f.t.Context(), request, func(delta model.Delta) {
		if delta.Retry != nil {
			retries++
		} else if during != nil {
			during()
			during = nil
		}
	})
	if err != nil || !strings.Contains(response.Message.Content, "Paris") {
		f.t.Errorf("reply %q, %v", response.Message.Content, err)
	}
	return retries
}

func TestClientsShareOneServerWhichLeavesWithTheLast(t *testing.T) {
	f := newFixture(t)
	spec, first, second := f.spec("a.gguf"), f.client(), f.client()
	sizes := make(chan int)
	for _, client := range []*Client{first, second} {
		go func() {
			loaded, err := client.Load(t.Context(), spec, Urgent)
			if err != nil {
				t.Error(err)
			}
			sizes <- loaded.ContextSize
		}()
	}
	if a, b := <-sizes, <-sizes; a != 1024 || b != 1024 {
		t.Fatalf("context sizes %d and %d", a, b)
	}
	server := f.serverFor(spec)
	if retries := f.ask(second, spec, first.Close); retries != 0 || f.serverFor(spec) != server {
		t.Errorf("one client's exit disturbed the other: %d retries", retries)
	}

	address, err := datadir.ReadAddress(f.dir.Runtime(addressFile))
	testenv.Must(t, err)
	if info, _ := os.Stat(f.dir.Runtime(addressFile)); info.Mode().Perm() != 0o600 {
		t.Errorf("the address file's mode is %v", info.Mode())
	}
	_, port, _ := strings.Cut(server.Command, "--port ")
	for _, base := range []string{address.URL, "http://127.0.0.1:" + strings.Fields(port)[0]} {
		response, err := http.Post(base+"/v1/chat/completions", "application/json", strings.NewReader("{}"))
		testenv.Must(t, err)
		if response.Body.Close(); response.StatusCode != http.StatusUnauthorized {
			t.Errorf("%s without a key: %s", base, response.Status)
		}
	}
	second.Close()
	testenv.WaitGone(t, server, testenv.Process{PID: server.Parent})
}

func TestAModelIsUnloadedOnRequestButNotWhileItAnswers(t *testing.T) {
	f := newFixture(t)
	spec, client := f.spec("a.gguf"), f.client()
	testenv.Must(t, client.Unload(t.Context()))
	if state := client.State(); state != protocol.Unloaded || testenv.Exists(f.dir.Runtime(addressFile)) {
		t.Errorf("asking started a keeper, or the state is %q", state)
	}
	_, err := client.Load(t.Context(), spec, Urgent)
	testenv.Must(t, err)
	server := f.serverFor(spec)
	const endless = `{"messages": [{"role": "user", "content": "Count."}], "stream": true, "ignore_eos": true}`
	keeper := http.Client{Transport: client.Transport(spec, Urgent)}
	reply, err := keeper.Post("http://keeper/v1/chat/completions", "application/json", strings.NewReader(endless))
	testenv.Must(t, err)
	if err := client.Unload(t.Context()); !errors.Is(err, errInUse) || client.State() != protocol.Loaded {
		t.Errorf("unloading during a reply: %v", err)
	}
	_, err = io.CopyN(io.Discard, reply.Body, 1000)
	testenv.Must(t, errors.Join(err, reply.Body.Close()))
	testenv.Eventually(t, "the model is unloaded", func() bool { return client.Unload(t.Context()) == nil })
	if testenv.WaitGone(t, server); client.State() != protocol.Unloaded {
		t.Errorf("the state is %q", client.State())
	}
}

func TestACrashedOrHungServerAndAKilledKeeperAreReplaced(t *testing.T) {
	f := newFixture(t)
	spec, client := f.spec("a.gguf"), f.client()
	f.ask(client, spec, nil)
	for name, breakIt := range map[string]func(testenv.Process) error{
		"crash":         func(server testenv.Process) error { return syscall.Kill(server.PID, syscall.SIGKILL) },
		"hang":          func(server testenv.Process) error { return syscall.Kill(server.PID, syscall.SIGSTOP) },
		"killed keeper": func(server testenv.Process) error { return syscall.Kill(server.Parent, syscall.SIGKILL) },
	} {
		t.Log(name)
		server := f.serverFor(spec)
		testenv.Must(t, breakIt(server))
		f.ask(client, spec, nil)
		testenv.WaitGone(t, server)
	}
}

func TestModelsSwitchOnlyWhenTheServerIsDrained(t *testing.T) {
	f := newFixture(t)
	one, other, client := f.spec("one.gguf"), f.spec("other.gguf"), f.client()
	switched := make(chan error, 1)
	retries := f.ask(client, one, func() {
		go func() {
			_, err := f.client().Load(t.Context(), other, Urgent)
			switched <- err
		}()
	})
	testenv.Must(t, <-switched)
	if f.serverFor(other); retries != 0 || len(testenv.Find(t, "-m "+one.Model)) != 0 {
		t.Errorf("the reply was cut %d times, or its server stayed", retries)
	}
}

func TestAFailedLoadNamesTheModelAndTheLog(t *testing.T) {
	f := newFixture(t)
	spec := Spec{Program: testenv.Program(t, "llama-server"), Model: filepath.Join(f.dir.Models(), "cut.gguf"), ContextSize: 1024}
	testenv.Write(t, spec.Model, "GGUF\x03\x00\x00\x00")
	if _, err := f.client().Load(t.Context(), spec, Urgent); err == nil || !strings.Contains(err.Error(), "could not load cut.gguf: ") || !strings.Contains(err.Error(), "llama-server.log). The file is cut short") {
		t.Errorf("error = %v", err)
	}
}
