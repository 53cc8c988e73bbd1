package llama

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"osagent/internal/proc"
)

// Spec says what to run. Equal specs share one server.
type Spec struct {
	Program string `json:"program"`
	Model   string `json:"model"`
	// ContextSize is the most to ask for; a model with a smaller window gets that.
	ContextSize int `json:"contextSize"`
}

const (
	preferredPort = "18781"
	loadTimeout   = 10 * time.Minute
	healthTimeout = 10 * time.Second
)

// server is one running llama-server.
type server struct {
	spec        Spec
	tree        *proc.Tree
	url         *url.URL
	key         string
	logPath     string
	contextSize int
}

// loopback never uses a proxy, nor a kept connection, which a restarted server would have dropped.
var loopback = &http.Transport{DisableKeepAlives: true, DisableCompression: true}

// startServer returns once the model is loaded.
func startServer(ctx context.Context, spec Spec, logPath string) (*server, error) {
	port, err := freePort(preferredPort)
	if err != nil {
		return nil, err
	}
	s, err := startServerOn(ctx, spec, logPath, port)
	if err == nil || ctx.Err() != nil {
		return s, err
	}
	// The port may have been taken since it was found free. The log does not always say.
	other, portErr := freePort(port)
	if portErr != nil || other == port {
		return nil, err
	}
	return startServerOn(ctx, spec, logPath, other)
}

func startServerOn(ctx context.Context, spec Spec, logPath, port string) (*server, error) {
	_ = os.Rename(logPath, logPath+".old") // keeps the account of a crash
	log, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s := &server{spec: spec, key: rand.Text(), logPath: logPath, url: &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}}
	help, _ := exec.CommandContext(ctx, spec.Program, "--help").CombinedOutput()
	cmd := exec.Command(spec.Program, arguments(spec, port, string(help))...)
	cmd.Env = append(os.Environ(), "LLAMA_API_KEY="+s.key) // a flag would show in ps
	cmd.Stdout, cmd.Stderr = log, log
	if s.tree, err = proc.Start(cmd, true); err != nil {
		return nil, err
	}
	if err := s.awaitLoad(ctx); err != nil {
		s.tree.Kill()
		return nil, err
	}
	return s, nil
}

// arguments leaves out what this build's help does not mention, since packaged
// builds do not report their version.
func arguments(spec Spec, port, help string) []string {
	// One slot: several would share the context, and fail together when it fills.
	list := []string{"-m", spec.Model, "--host", "127.0.0.1", "--port", port, "-c", strconv.Itoa(spec.ContextSize), "-np", "1"}
	// The default for --cache-ram is 8 GB, which is all that some laptops have.
	for _, optional := range [][]string{{"--jinja"}, {"--offline"}, {"--no-webui"}, {"--cache-ram", "512"}} {
		if strings.Contains(help, optional[0]) {
			list = append(list, optional...)
		}
	}
	return list
}

// freePort returns wanted if it is free, and otherwise any that is.
func freePort(wanted string) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+wanted)
	if err != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return "", err
		}
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

func (s *server) awaitLoad(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	for {
		// /props needs our key, so another program that took the port cannot pass for us.
		var props struct {
			Settings struct {
				ContextSize int `json:"n_ctx"`
			} `json:"default_generation_settings"`
		}
		if body, ok := s.get(ctx, "/props"); ok && json.Unmarshal(body, &props) == nil && s.healthy(ctx) {
			s.contextSize = props.Settings.ContextSize
			return nil
		}
		select {
		case <-s.tree.Done():
			return fmt.Errorf("llama-server could not load %s: %s", filepath.Base(s.spec.Model), s.lastWords())
		case <-ctx.Done():
			return fmt.Errorf("llama-server did not finish loading %s; see %s", filepath.Base(s.spec.Model), s.logPath)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (s *server) healthy(ctx context.Context) bool {
	_, ok := s.get(ctx, "/health")
	return ok && !s.tree.Exited()
}

func (s *server) get(ctx context.Context, path string) ([]byte, bool) {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url.String()+path, nil)
	if err != nil {
		return nil, false
	}
	request.Header.Set("Authorization", "Bearer "+s.key)
	response, err := loopback.RoundTrip(request)
	if err != nil {
		return nil, false
	}
	defer response.Body.Close()
	var body bytes.Buffer
	_, err = body.ReadFrom(response.Body)
	return body.Bytes(), err == nil && response.StatusCode == http.StatusOK
}

// lastWords explains an exit from the server's own log.
func (s *server) lastWords() string {
	log, _ := os.ReadFile(s.logPath)
	return fmt.Sprintf("%s (exit code %d; the log is %s)", firstError(string(log)), s.tree.ExitCode(), s.logPath)
}

// firstError returns the line that names a failure's cause; later ones only repeat its effect.
func firstError(log string) string {
	for line := range strings.Lines(log) {
		if _, message, marked := strings.Cut(line, " E "); marked {
			return strings.TrimSpace(message)
		}
		if lower := strings.ToLower(line); strings.Contains(lower, "error") || strings.Contains(lower, "couldn't") {
			return strings.TrimSpace(line)
		}
	}
	return "it gave no reason, which often means too little memory"
}
