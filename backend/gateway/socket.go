package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"osagent/backend/protocol"
)

const (
	// frameTime spaces out sends, so that deltas are joined to one a screen frame.
	frameTime    = 16 * time.Millisecond
	writeTimeout = 30 * time.Second
)

// watch streams one chat's events, starting with a snapshot, or else the whole service's changes.
func (g *gateway) watch(w http.ResponseWriter, r *http.Request) {
	if !r.URL.Query().Has("chat") {
		g.watchAll(w, r)
		return
	}
	watcher, err := g.engine.Watch(r.URL.Query().Get("chat"))
	if err != nil {
		fail(w, r, fmt.Errorf("%w; connect to /ws?chat=ID", err))
		return
	}
	defer watcher.Close()
	stream(w, r, frameTime, watcher.Next)
}

func (g *gateway) watchAll(w http.ResponseWriter, r *http.Request) {
	changes, stop := g.engine.WatchAll()
	defer stop()
	stream(w, r, 0, func(ctx context.Context) ([]protocol.Change, error) {
		select {
		case change, open := <-changes:
			if !open {
				return nil, errors.New("OSagent is quitting")
			}
			return []protocol.Change{change}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
}

// stream upgrades to a WebSocket and sends what next returns, one to a message, until either fails.
func stream[V protocol.Variant](w http.ResponseWriter, r *http.Request, pause time.Duration, next func(context.Context) ([]V, error)) {
	// refuseOtherSites has checked the Origin, and knows our window's, which is not http.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"osagent"}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	for ctx := socket.CloseRead(r.Context()); err == nil; time.Sleep(pause) {
		var values []V
		values, err = next(ctx)
		for i := 0; i < len(values) && err == nil; i++ {
			limited, cancel := context.WithTimeout(ctx, writeTimeout)
			err = wsjson.Write(limited, socket, protocol.Tagged[V]{Value: values[i]})
			cancel()
		}
	}
	const longestReason = 120
	reason := err.Error()
	_ = socket.Close(websocket.StatusTryAgainLater, strings.ToValidUTF8(reason[:min(len(reason), longestReason)], ""))
}
