// Package remote controls the service from another process, and names what the service and its windows tell each other.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/proc"
)

// ErrNoService means that nothing answers for the data folder.
var ErrNoService = errors.New("the service is not running")

// patience is long, since a service may be upgrading or salvaging a large database.
const patience = 2 * time.Minute

const logName = "service.log"

// ShowWindow brings up the main window, starting the service first if there is none.
func ShowWindow(ctx context.Context, dir datadir.Dir) error {
	return ask(ctx, dir, "/api/window/show", "/api/window/show")
}

// ToggleOverlay shows or hides the overlay, starting the service first if there is none.
func ToggleOverlay(ctx context.Context, dir datadir.Dir) error {
	return ask(ctx, dir, "/api/overlay/toggle", "/api/overlay/show")
}

// PressNotification passes a click on to the service. For one that is out of date, it brings up the main window.
func PressNotification(ctx context.Context, dir datadir.Dir, key string) error {
	if AllowForeground(); post(ctx, dir, "/api/notifications/"+key, nil) == nil {
		return nil
	}
	return ShowWindow(ctx, dir)
}

// Answer settles a chat's question, and has the service go on with its run.
func Answer(ctx context.Context, dir datadir.Dir, chat string, answer protocol.Answer) error {
	body, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return post(ctx, dir, "/api/chats/"+chat+"/answer", body)
}

// StartService starts the service if there is none, waits until it answers, and shows nothing.
func StartService(ctx context.Context, dir datadir.Dir) error {
	return reach(ctx, dir, func(ctx context.Context, _ bool) error {
		_, _, err := call[protocol.Status](ctx, dir, http.MethodGet, "/api/status", nil)
		return err
	})
}

// ask posts to route, or else starts the service and posts to firstRoute.
func ask(ctx context.Context, dir datadir.Dir, route, firstRoute string) error {
	AllowForeground()
	return reach(ctx, dir, func(ctx context.Context, started bool) error {
		if started {
			route = firstRoute
		}
		return post(ctx, dir, route, nil)
	})
}

// reach makes a request, and if there is no service starts one and makes it again.
func reach(ctx context.Context, dir datadir.Dir, try func(ctx context.Context, started bool) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request := func(started bool) error {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		return try(ctx, started)
	}
	if err := request(false); !errors.Is(err, ErrNoService) {
		return err
	}
	exited, err := startService(dir)
	if err != nil {
		return err
	}
	for {
		if err := request(true); !errors.Is(err, ErrNoService) {
			return err
		}
		select {
		case <-exited: // it may have lost to another one, so that gets a moment to answer
			exited = nil
			time.AfterFunc(2*time.Second, cancel)
		case <-ctx.Done():
			return fmt.Errorf("the service did not start: %w", whyNot(dir.Runtime(logName)))
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func whyNot(logPath string) error {
	log, _ := os.ReadFile(logPath)
	if said := strings.TrimSpace(strings.ReplaceAll(string(log), "osagent: ", "")); said != "" {
		return errors.New(said)
	}
	// On a full disk, it could not write its reason.
	return cmp.Or(datadir.Probe(filepath.Dir(logPath)), errors.New("it gave no reason; run `osagent serve` in a terminal to see more"))
}

// Status returns the service's address and status, or "" if none is running. It starts none.
func Status(ctx context.Context, dir datadir.Dir) (url string, status protocol.Status) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	url, status, _ = call[protocol.Status](ctx, dir, http.MethodGet, "/api/status", nil)
	return url, status
}

func post(ctx context.Context, dir datadir.Dir, route string, body []byte) error {
	_, failure, err := call[protocol.Failure](ctx, dir, http.MethodPost, route, body)
	if failure.Error != "" && err == nil {
		return errors.New(failure.Error)
	}
	return err
}

// call's only error is ErrNoService.
func call[Reply any](ctx context.Context, dir datadir.Dir, method, route string, body []byte) (url string, reply Reply, err error) {
	address, err := datadir.ReadAddress(dir.Gateway())
	if err != nil {
		return "", reply, ErrNoService
	}
	request, err := http.NewRequestWithContext(ctx, method, address.URL+route, bytes.NewReader(body))
	if err != nil {
		return "", reply, ErrNoService
	}
	request.Header.Set("Authorization", "Bearer "+address.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", reply, ErrNoService
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&reply) != nil || response.StatusCode == http.StatusUnauthorized {
		return "", reply, ErrNoService // the address is stale, and something else has the port
	}
	return address.URL, reply, nil
}

func startService(dir datadir.Dir) (<-chan struct{}, error) {
	core, err := Sibling("osagent")
	if err != nil {
		return nil, err
	}
	return serve(dir, core)
}

func serve(dir datadir.Dir, core string) (<-chan struct{}, error) {
	cmd := exec.Command(core, "serve")
	cmd.Dir, cmd.Env = string(dir), append(os.Environ(), datadir.Variable+"="+string(dir))
	return Detach(dir, cmd)
}

// Detach starts cmd as the service, apart from this process and with a log in the data folder. The channel is closed if it exits.
func Detach(dir datadir.Dir, cmd *exec.Cmd) (<-chan struct{}, error) {
	log, err := os.OpenFile(dir.Runtime(logName), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, datadir.Explain(err)
	}
	defer log.Close()
	cmd.Stderr = log
	return proc.StartDetached(cmd)
}

// Sibling finds one of our programs: beside this one, or else on PATH.
func Sibling(name string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if self, err = filepath.EvalSymlinks(self); err == nil {
			if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
				return path, nil
			}
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s was not found beside this program or on PATH", name)
	}
	return path, nil
}
