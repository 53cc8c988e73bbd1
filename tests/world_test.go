package tests

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// world is one user's computer: a home, a folder to work in, and a scripted model.
type world struct {
	t          testing.TB
	home, work string
	data       datadir.Dir
	env        []string
	// through, if set, is the command that runs each of our programs.
	through []string
	model   *modeltest.Server
}

func newWorld(t testing.TB, replies ...modeltest.Reply) *world {
	w := &world{t: t, data: testenv.DataDir(t), model: modeltest.Start(t, replies...)}
	w.home = filepath.Dir(string(w.data))
	w.work = filepath.Join(w.home, "work")
	testenv.Must(t, os.Mkdir(w.work, 0o755))
	w.env = []string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "LLAMA_ARG_THREADS=1"}
	nobody := httptest.NewServer(http.NotFoundHandler()) // where a first run looks for Ollama and LM Studio
	t.Cleanup(nobody.Close)
	w.env = append(w.env, "OLLAMA_HOST="+nobody.URL, "OSAGENT_LMSTUDIO_HOST="+nobody.URL)
	w.configure("")
	return w
}

// configure points config.json at the scripted model, with more settings if given.
func (w *world) configure(more string) {
	testenv.Write(w.t, w.data.Config(), `{"model": {"url": "`+w.model.URL+`", "name": "scripted"}, `+more+`}`)
}

func (w *world) program(name string) string {
	path, err := filepath.Abs("../build/bin/" + name)
	testenv.Must(w.t, err)
	return testenv.Program(w.t, path)
}

type safeBuffer struct {
	mutex sync.Mutex
	bytes bytes.Buffer
}

func (b *safeBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.bytes.Write(data)
}

func (b *safeBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.bytes.String()
}

// process is a program that a test started, and that ends with the test.
type process struct {
	*exec.Cmd
	t              testing.TB
	stdout, stderr safeBuffer
	wait           func() int
}

func (w *world) command(argv ...string) *process {
	p := &process{Cmd: exec.Command(argv[0], argv[1:]...), t: w.t}
	p.Dir, p.Env, p.Stdout, p.Stderr = w.work, w.env, &p.stdout, &p.stderr
	p.WaitDelay = 1e9 // a child that outlives it may hold its output open
	return p
}

func (w *world) osagent(arguments ...string) *process {
	return w.command(slices.Concat(w.through, []string{w.program("osagent")}, arguments)...)
}

func (p *process) start() *process {
	p.t.Helper()
	testenv.Must(p.t, p.Start())
	p.wait = sync.OnceValue(func() int {
		_ = p.Wait()
		return p.ProcessState.ExitCode()
	})
	p.t.Cleanup(func() {
		_ = p.Process.Signal(syscall.SIGTERM)
		if p.wait(); p.t.Failed() {
			p.t.Logf("%v said: %s", p.Args, &p.stderr)
		}
	})
	return p
}

// want waits for the exit, and checks its status, all of the output and part of the errors.
func (p *process) want(status int, stdout, inStderr string) {
	p.t.Helper()
	if p.Process == nil {
		p.start()
	}
	if got := p.wait(); got != status || p.stdout.String() != stdout || !strings.Contains(p.stderr.String(), inStderr) {
		p.t.Errorf("%q\nexit status %d, want %d\nstdout %q, want %q\nstderr %q, want %q in it", p.Args[1:], got, status, &p.stdout, stdout, &p.stderr, inStderr)
	}
}

// output runs the program, and returns what it printed.
func (p *process) output() string {
	_ = p.Run()
	return strings.TrimSpace(p.stdout.String())
}

func (p *process) awaitStderr(text string) {
	p.t.Helper()
	testenv.Eventually(p.t, "it says "+text, func() bool { return strings.Contains(p.stderr.String(), text) })
}

// converse starts the program on a terminal, and types each answer once its prompt
// has shown. All that the terminal shows goes to stderr.
func (p *process) converse(promptsAndAnswers ...string) {
	p.t.Helper()
	terminal, device, err := pty.Open()
	testenv.Must(p.t, err)
	p.t.Cleanup(func() { terminal.Close() })
	p.Stdin, p.Stdout, p.Stderr, p.Env = device, device, device, append(p.Env, "NO_COLOR=1")
	p.start()
	device.Close()
	go func() { _, _ = io.Copy(&p.stderr, terminal) }()
	for i := 0; i < len(promptsAndAnswers); i += 2 {
		p.awaitStderr(promptsAndAnswers[i])
		_, _ = terminal.WriteString(promptsAndAnswers[i+1] + "\n")
	}
}

// service is a running `osagent serve`.
type service struct {
	*process
	datadir.Address
}

func (w *world) serve(arguments ...string) service {
	p := w.osagent(append(arguments, "serve", "--gateway-port", "0")...).start()
	p.awaitStderr("OSagent is at")
	address, err := datadir.ReadAddress(w.data.Gateway())
	testenv.Must(w.t, err)
	return service{p, address}
}

// call makes a request, decodes the reply into a T, and returns the status too.
func call[T any](s service, method, path, body string) (T, int) {
	s.t.Helper()
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	testenv.Must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	testenv.Must(s.t, err)
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	var reply T
	if err := json.Unmarshal(data, &reply); err != nil {
		s.t.Fatalf("%s %s: %s: %s", method, path, response.Status, data)
	}
	return reply, response.StatusCode
}

func (s service) chats() []protocol.Chat {
	chats, _ := call[[]protocol.Chat](s, "GET", "/api/chats", "")
	return chats
}

func (s service) log(chatID string) []protocol.Entry {
	snapshot, _ := call[protocol.Snapshot](s, "GET", "/api/chats/"+chatID, "")
	return snapshot.Entries
}

func recordsOf[R protocol.Record](entries []protocol.Entry) []R {
	var records []R
	for _, entry := range entries {
		if record, ok := entry.Body.Value.(R); ok {
			records = append(records, record)
		}
	}
	return records
}
