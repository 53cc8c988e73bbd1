package gateway

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

const (
	// frameTime spaces out sends, so that deltas are joined to one a screen frame.
	frameTime    = 16 * time.Millisecond
	writeTimeout = 30 * time.Second
)

// watch streams one chat's events, one to a message, starting with a snapshot.
func (g *gateway) watch(w http.ResponseWriter, r *http.Request) {
	watcher, err := g.engine.Watch(r.URL.Query().Get("chat"))
	if err != nil {
		fail(w, fmt.Errorf("%w; connect to /ws?chat=ID", err))
		return
	}
	defer watcher.Close()
	// requireLocal has checked the Origin, and knows our window's, which is not http.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"osagent"}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	err = stream(socket.CloseRead(r.Context()), watcher, socket)
	const longestReason = 120
	reason := err.Error()
	_ = socket.Close(websocket.StatusTryAgainLater, strings.ToValidUTF8(reason[:min(len(reason), longestReason)], ""))
}

func stream(ctx context.Context, watcher *engine.Watcher, socket *websocket.Conn) error {
	for {
		events, err := watcher.Next(ctx)
		if err != nil {
			return err
		}
		for _, event := range events {
			limited, cancel := context.WithTimeout(ctx, writeTimeout)
			err := wsjson.Write(limited, socket, protocol.Tagged[protocol.Event]{Value: event})
			if cancel(); err != nil {
				return err
			}
		}
		time.Sleep(frameTime)
	}
}
