package llama

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/news"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// errInUse means that the model is loading or answering.
var errInUse = fault.New(fault.Conflict, "the model is at work; stop the chat or wait, and unload it then")

// unloadPatience lets a request that has just been answered leave the queue.
const unloadPatience = time.Second

func (k *keeper) state() protocol.ModelState {
	if k.loading.Load() {
		return protocol.Loading
	}
	if current := k.server.Load(); current != nil && !current.tree.Exited() {
		return protocol.Loaded
	}
	return protocol.Unloaded
}

func (k *keeper) setLoading(loading bool) {
	k.loading.Store(loading)
	k.announce()
}

func (k *keeper) announce() { news.Ring(k.dir, KeeperCommand, protocol.StatusChanged) }

func (k *keeper) unloadNow(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), unloadPatience)
	defer cancel()
	if k.queue.enter(ctx, true) != nil {
		fail(w, http.StatusConflict, errInUse.Error())
		return
	}
	defer k.queue.leave()
	k.stopServer()
}

// State says whether a model is in memory. It starts nothing.
func (c *Client) State() protocol.ModelState {
	status, body := c.askIfRunning(context.Background(), http.MethodGet, "/state")
	if status != http.StatusOK {
		return protocol.Unloaded
	}
	return protocol.ModelState(body)
}

func (k *keeper) tellPort(w http.ResponseWriter, _ *http.Request) {
	if current := k.server.Load(); current != nil && !current.tree.Exited() {
		_, _ = io.WriteString(w, current.url.Port())
	}
}

// Port returns the one that llama-server listens on, or 0 if it is not running. It starts nothing.
func (c *Client) Port(ctx context.Context) int {
	_, body := c.askIfRunning(ctx, http.MethodGet, "/port")
	port, _ := strconv.Atoi(body)
	return port
}

// Unload frees the model's memory, unless a request is using it. The next one loads it again.
func (c *Client) Unload(ctx context.Context) error {
	if status, _ := c.askIfRunning(ctx, http.MethodPost, "/unload"); status == http.StatusConflict {
		return errInUse
	}
	return ctx.Err()
}

// askIfRunning returns the status 0 if no keeper answers.
func (c *Client) askIfRunning(ctx context.Context, method, path string) (status int, body string) {
	address, err := datadir.ReadAddress(c.dir.Runtime(addressFile))
	if err != nil {
		return 0, ""
	}
	ctx, cancel := context.WithTimeout(ctx, unloadPatience+healthTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address.URL+path, nil)
	if err != nil {
		return 0, ""
	}
	request.Header.Set("Authorization", "Bearer "+address.Token)
	response, err := loopback.RoundTrip(request)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}
