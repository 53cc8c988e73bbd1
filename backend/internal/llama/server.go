package llama

import (
	"bytes"
	"cmp"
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
	"time"

	"osagent/backend/internal/hardware"
	"osagent/internal/proc"
)

// Spec says what to run. Equal specs share one server.
type Spec struct {
	Program string `json:"program"`
	Model   string `json:"model"`
	// ContextSize is the most to ask for; the model's window and the memory may lower it.
	ContextSize int `json:"contextSize"`
	// Projector is loaded if there is memory for it.
	Projector string `json:"projector,omitempty"`
	// ThinkingTokens caps the reasoning in a reply. It is 0 for no cap, or AutomaticThinking.
	ThinkingTokens int `json:"thinkingTokens,omitempty"`
	// Port is the one to listen on. With 0, any will do.
	Port int `json:"port,omitempty"`
	// IdleUnload ends the server after so long without a request. It is 0 for never.
	IdleUnload time.Duration `json:"idleUnload,omitempty"`
}

// UsualPort is taken if it is free and no other is asked for.
const UsualPort = 18781

// AutomaticThinking caps reasoning only on a slow machine.
const AutomaticThinking = -1

// Loaded describes the running model.
type Loaded struct {
	// ContextSize is the window that the server really has.
	ContextSize int `json:"contextSize"`
	// IgnoresTools means that the chat template leaves a request's tools out of the prompt.
	IgnoresTools bool `json:"ignoresTools,omitempty"`
	Vision       bool `json:"vision,omitempty"`
}

const (
	loadTimeout   = 10 * time.Minute
	healthTimeout = 10 * time.Second
)

// server is one running llama-server.
type server struct {
	spec    Spec
	tree    *proc.Tree
	url     *url.URL
	key     string
	logPath string
	loaded  Loaded
}

// serves reports whether the server will do for spec, whichever port it was asked to take.
func (s *server) serves(spec Spec) bool {
	onItsPort := spec.Port == 0 || strconv.Itoa(spec.Port) == s.url.Port()
	spec.Port = s.spec.Port
	return onItsPort && spec == s.spec
}

// loopback never uses a proxy, nor a kept connection, which a restarted server would have dropped.
var loopback = &http.Transport{DisableKeepAlives: true, DisableCompression: true}

// startServer returns once the model is loaded.
func startServer(ctx context.Context, spec Spec, logPath string) (*server, error) {
	plan, _ := PlanFor(spec, hardware.Detect(ctx, spec.Program)) // the server explains a bad file better
	s, err := startPlanned(ctx, spec, plan, logPath)
	if err != nil && ctx.Err() == nil && plan.projector != "" { // text alone is better than nothing
		plan.projector = ""
		return startPlanned(ctx, spec, plan, logPath)
	}
	return s, err
}

func startPlanned(ctx context.Context, spec Spec, plan Plan, logPath string) (*server, error) {
	wanted := strconv.Itoa(cmp.Or(spec.Port, UsualPort))
	port, err := freePort(wanted)
	if err != nil {
		return nil, err
	} else if port != wanted && spec.Port != 0 {
		return nil, fmt.Errorf("llama-server cannot have port %d, which is taken or needs more rights; choose another with --port or model.port", spec.Port)
	}
	began := time.Now()
	s, err := startServerOn(ctx, spec, plan, logPath, port)
	if err == nil || ctx.Err() != nil || spec.Port != 0 {
		return s, err
	}
	// The port may have been taken since it was found free, and even let go again. The log
	// does not always say, so a failure that came at once is worth a try on any other.
	if wanted = port; time.Since(began) < 3*time.Second {
		wanted = "0"
	}
	other, portErr := freePort(wanted)
	if portErr != nil || other == port {
		return nil, err
	}
	return startServerOn(ctx, spec, plan, logPath, other)
}

func startServerOn(ctx context.Context, spec Spec, plan Plan, logPath, port string) (*server, error) {
	_ = os.Rename(logPath, logPath+".old") // keeps the account of a crash
	log, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s := &server{spec: spec, key: rand.Text(), logPath: logPath, url: &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}}
	help, _ := exec.CommandContext(ctx, spec.Program, "--help").CombinedOutput()
	cmd := exec.Command(spec.Program, plan.arguments(spec.Model, port, string(help))...)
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
			Modalities struct{ Vision bool }
			Template   struct {
				Tools bool `json:"supports_tools"`
				Calls bool `json:"supports_tool_calls"`
			} `json:"chat_template_caps"`
		}
		props.Template.Tools, props.Template.Calls = true, true // unless the build says otherwise
		if body, ok := s.get(ctx, "/props"); ok && json.Unmarshal(body, &props) == nil && s.healthy(ctx) {
			s.loaded = Loaded{ContextSize: props.Settings.ContextSize, IgnoresTools: !props.Template.Tools || !props.Template.Calls, Vision: props.Modalities.Vision}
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
