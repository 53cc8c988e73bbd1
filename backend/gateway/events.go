package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// keepAlive is how long a stream stays silent, so that no client takes a long command for a lost connection.
const keepAlive = 15 * time.Second

// eventStream writes server-sent events. A nil one writes nothing.
type eventStream struct{ w http.ResponseWriter }

func newEventStream(w http.ResponseWriter) *eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	return &eventStream{w}
}

func (s *eventStream) write(text string) error {
	if s == nil {
		return nil
	}
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	_, err := io.WriteString(s.w, text+"\n\n")
	return cmp.Or(err, control.Flush())
}

// sendEvent takes "" for the usual kind.
func sendEvent[Data any](s *eventStream, kind string, data Data) error {
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	if kind != "" {
		kind = "event: " + kind + "\n"
	}
	return s.write(kind + "data: " + string(encoded))
}

// await returns a watcher's next events, or none once it has had to keep the stream alive.
func (s *eventStream) await(ctx context.Context, watcher *engine.Watcher) ([]protocol.Event, error) {
	briefly, cancel := context.WithTimeout(ctx, keepAlive)
	defer cancel()
	events, err := watcher.Next(briefly)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && briefly.Err() != nil:
		return nil, s.write(": still here")
	}
	return events, err
}
