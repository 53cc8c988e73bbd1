package llama

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/internal/hardware"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

const (
	addressFile    = "keeper.json"
	specHeader     = "Osagent-Spec"
	priorityHeader = "Osagent-Priority"
	// linger lets a script's next command find the model still loaded.
	linger = 3 * time.Second
	// A server that dies sooner than this after loading is restarted only when a
	// request needs it, so that a broken one cannot spin.
	stableAfter = 10 * time.Second
)

type keeper struct {
	dir   datadir.Dir
	token string
	// ctx ends when the keeper should exit.
	ctx   context.Context
	queue queue
	// server is changed only by the holder of the queue.
	server  atomic.Pointer[server]
	loading atomic.Bool
	// uses counts requests, by which a timer tells whether the server has been idle since it was set.
	uses      atomic.Int64
	unload    *time.Timer
	onBattery func(context.Context) bool

	mutex  sync.Mutex
	leases int
	idle   *time.Timer
}

// Keep is the keeper's main. It returns at once if another process is the keeper,
// and otherwise shortly after its last client has gone.
func Keep(ctx context.Context, dir datadir.Dir) error {
	lock := flock.New(dir.Runtime("keeper.lock"))
	if elected, err := lock.TryLock(); !elected {
		return err
	}
	defer lock.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	k := &keeper{dir: dir, token: rand.Text(), ctx: ctx, idle: time.AfterFunc(linger, exit), onBattery: hardware.OnBattery}
	front := &http.Server{Handler: k, ReadHeaderTimeout: 10 * time.Second}
	go func() {
		_ = front.Serve(listener)
		exit()
	}()
	err = datadir.Address{URL: "http://" + listener.Addr().String(), Token: k.token}.Publish(dir.Runtime(addressFile))
	if err == nil {
		<-ctx.Done()
	}
	_ = os.Remove(dir.Runtime(addressFile))
	_ = front.Close()
	_ = k.queue.enter(context.Background(), false) // cannot fail, and is never left
	k.stopServer()
	return err
}

func (k *keeper) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+k.token)) != 1 {
		fail(w, http.StatusUnauthorized, "wrong key")
		return
	}
	switch r.URL.Path {
	case "/lease":
		k.lease(w, r)
		return
	case "/state":
		_, _ = io.WriteString(w, string(k.state()))
		return
	case "/port":
		k.tellPort(w, r)
		return
	case "/unload":
		k.unloadNow(w, r)
		return
	}
	spec, err := decodeSpec(r.Header.Get(specHeader))
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}
	if current := k.server.Load(); r.URL.Path == "/load" && current != nil && current.serves(spec) && !current.tree.Exited() {
		_ = json.NewEncoder(w).Encode(current.loaded)
		return
	}
	// Until the body is read, net/http does not notice a client that hangs up in the queue.
	priority := Priority(r.Header.Get(priorityHeader))
	if err := bufferBody(r); err != nil || k.queue.enter(r.Context(), priority != Urgent) != nil {
		return
	}
	defer k.queue.leave()
	defer k.unloadWhenIdle()
	current, err := k.ensure(spec, priority == Optional)
	switch {
	case err != nil:
		w.Header().Set("X-Should-Retry", "false")
		fail(w, http.StatusServiceUnavailable, err.Error())
	case r.URL.Path == "/load":
		_ = json.NewEncoder(w).Encode(current.loaded)
	default:
		forward(w, r, current)
	}
}

// lease counts a client for as long as its connection is open. The system closes
// that however the client ends.
func (k *keeper) lease(w http.ResponseWriter, r *http.Request) {
	k.addLeases(1)
	defer k.addLeases(-1)
	if http.NewResponseController(w).Flush() == nil {
		<-r.Context().Done()
	}
}

func (k *keeper) addLeases(change int) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.leases += change; k.leases == 0 {
		k.idle.Reset(linger)
	} else {
		k.idle.Stop()
	}
}

// ensure returns a healthy server for spec. The caller holds the queue.
func (k *keeper) ensure(spec Spec, optional bool) (*server, error) {
	if current := k.server.Load(); current != nil && current.serves(spec) && current.healthy(k.ctx) {
		return current, nil
	}
	if optional && k.onBattery(k.ctx) {
		return nil, errors.New("background work does not load a model on battery; plug the computer in, or send a message first")
	}
	k.setLoading(true)
	defer k.setLoading(false)
	k.stopServer()
	started, err := startServer(k.ctx, spec, k.dir.Runtime("llama-server.log"))
	if err != nil {
		return nil, err
	}
	k.server.Store(started)
	go k.restartAfterCrash(started)
	return started, nil
}

// unloadWhenIdle starts the idle time anew. The caller holds the queue.
func (k *keeper) unloadWhenIdle() {
	uses, current := k.uses.Add(1), k.server.Load()
	if k.unload != nil {
		k.unload.Stop()
	}
	if current == nil || current.spec.IdleUnload == 0 {
		return
	}
	k.unload = time.AfterFunc(current.spec.IdleUnload, func() {
		if k.queue.enter(k.ctx, true) != nil {
			return
		}
		defer k.queue.leave()
		if k.uses.Load() == uses {
			k.stopServer()
		}
	})
}

func (k *keeper) stopServer() {
	if current := k.server.Swap(nil); current != nil {
		current.tree.Kill()
		k.announce()
	}
}

func (k *keeper) restartAfterCrash(watched *server) {
	since := time.Now()
	<-watched.tree.Done()
	k.announce()
	if time.Since(since) < stableAfter || k.queue.enter(k.ctx, true) != nil {
		return
	}
	defer k.queue.leave()
	if k.server.Load() == watched {
		_, _ = k.ensure(watched.spec, true) // the next request tries again, and reports a failure
	}
}

func forward(w http.ResponseWriter, r *http.Request, to *server) {
	proxy := httputil.ReverseProxy{
		Transport: loopback,
		ErrorLog:  log.New(io.Discard, "", 0),
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(to.url)
			request.Out.Header.Set("Authorization", "Bearer "+to.key)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			fail(w, http.StatusBadGateway, "llama-server stopped answering; see "+to.logPath)
		},
	}
	proxy.ServeHTTP(w, r)
}

func bufferBody(r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return err
}

func fail(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(protocol.Failure{Error: message})
}
