package portable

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
	"testing"
	"time"

	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// computer is a home, a folder to work in, and a scripted model.
type computer struct {
	t     *testing.T
	work  string
	data  datadir.Dir
	env   []string
	model *modeltest.Server
}

func newComputer(t *testing.T, replies ...modeltest.Reply) *computer {
	t.Parallel()
	c := &computer{t: t, data: testenv.DataDir(t), model: modeltest.Start(t, replies...)}
	home := filepath.Dir(string(c.data))
	c.work = filepath.Join(home, "Zoë's files")
	testenv.Must(t, os.Mkdir(c.work, 0o755))
	testenv.Write(t, c.data.Config(), `{"model": {"url": "`+c.model.URL+`", "name": "scripted"}}`)

	// A Windows program needs much of its environment, so this takes away instead of starting afresh.
	c.env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{"OSAGENT_", "XDG_", "DBUS_", "DISPLAY=", "WAYLAND_DISPLAY=", "SHELL="}, func(prefix string) bool {
			return strings.HasPrefix(variable, prefix)
		})
	})
	for name, value := range testenv.HomeVariables(home) {
		c.env = append(c.env, name+"="+value)
	}
	nobody := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nobody.Close)
	c.env = append(c.env, "OSAGENT_KEYRING=off", "OLLAMA_HOST="+nobody.URL, "OSAGENT_LMSTUDIO_HOST="+nobody.URL)
	return c
}

func (c *computer) path(name string) string { return filepath.Join(c.work, name) }

func (c *computer) command(arguments ...string) *exec.Cmd {
	// On Windows, the search adds ".exe".
	cmd := exec.Command(testenv.Program(c.t, filepath.Join(testenv.Root(c.t), "build", "bin", "osagent")), arguments...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = c.work, c.env, time.Second
	return cmd
}

// run checks a command's exit status, and returns its output and errors together.
func (c *computer) run(status int, arguments ...string) string {
	c.t.Helper()
	cmd := c.command(arguments...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		c.t.Fatalf("%q: %v, want status %d\n%s", arguments, err, status, output)
	}
	return string(output)
}

// has checks for parts of a text, in which either slash may part a path.
func (c *computer) has(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(filepath.ToSlash(text), part) {
			c.t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// looksLike checks every name, byte, mode and time in the working folder.
func (c *computer) looksLike(picture testenv.Picture) {
	c.t.Helper()
	if difference := picture.Difference(testenv.Photograph(c.t, c.work)); difference != "" {
		c.t.Error(difference)
	}
}

// service is a running `osagent serve`.
type service struct {
	t *testing.T
	datadir.Address
}

func (c *computer) serve() service {
	cmd, log := c.command("serve", "--gateway-port", "0"), new(bytes.Buffer)
	cmd.Stderr = log
	exited := testenv.Start(c.t, cmd)
	s := service{t: c.t}
	testenv.Eventually(c.t, "the service gives its address", func() bool {
		select {
		case <-exited:
			c.t.Fatalf("the service ended: %s", log)
		default:
		}
		address, err := datadir.ReadAddress(c.data.Gateway())
		s.Address = address
		return err == nil
	})
	return s
}

func (s service) send(method, path, body string) (status int, reply []byte) {
	s.t.Helper()
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	testenv.Must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	testenv.Must(s.t, err)
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	testenv.Must(s.t, err)
	return response.StatusCode, reply
}

// call makes a request that must succeed.
func call[T any](s service, method, path, body string) (value T) {
	s.t.Helper()
	status, reply := s.send(method, path, body)
	if err := json.Unmarshal(reply, &value); err != nil || status >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %d: %s", method, path, status, reply)
	}
	return value
}
