package embedder

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"osagent/backend/internal/llama"
	"osagent/internal/datadir"
)

// Local runs GGUF models, one at a time, in a llama-server that ends when it is idle.
type Local struct {
	dir  datadir.Dir
	idle time.Duration
	note Note
	// turn is held for a request, and guards the rest.
	turn   chan struct{}
	server *llama.Embedding
	// loaded is the identity of the model last run, and mean whether that needs to be told how to pool.
	loaded string
	mean   bool
	ending *time.Timer
}

// NewLocal starts nothing.
func NewLocal(dir datadir.Dir, idle time.Duration, note Note) *Local {
	return &Local{dir: dir, idle: idle, note: note, turn: make(chan struct{}, 1)}
}

// Model returns the one in a file.
func (l *Local) Model(path string) (Model, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Model{}, fmt.Errorf("the embedding model %s is missing; choose it again", path)
	}
	// A search waits for the batch in hand, so that is small.
	model := Model{Name: path, Identity: fmt.Sprint(info.Name(), " ", info.Size(), " ", info.ModTime().Unix()), Batch: 4}
	model.post = func(ctx context.Context, texts []string) ([]Vector, error) {
		select {
		case l.turn <- struct{}{}:
			defer func() { <-l.turn }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if l.loaded != model.Identity {
			l.stop()
			l.loaded, l.mean = model.Identity, false
		}
		vectors, err := l.post(ctx, path, texts)
		if !l.mean && refusalSays(err, "pooling") {
			l.stop()
			l.mean = true
			return l.post(ctx, path, texts)
		}
		return vectors, err
	}
	return model, nil
}

func (l *Local) post(ctx context.Context, path string, texts []string) (_ []Vector, err error) {
	if l.ending != nil {
		l.ending.Stop()
	}
	if l.server == nil || l.server.Exited() {
		if l.server, err = llama.StartEmbedding(ctx, l.dir, path, l.mean); err != nil {
			return nil, err
		}
	}
	defer func() { l.ending = time.AfterFunc(l.idle, l.Stop) }()
	address := l.server.Address()
	at := Endpoint{URL: address.URL, Host: "llama-server", Key: func(context.Context) (string, error) { return address.Token, nil }, Local: true, Note: l.note}
	return at.post(ctx, filepath.Base(path), texts)
}

// Stop ends the server, after the request in hand. The next one starts it again.
func (l *Local) Stop() {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	l.stop()
}

func (l *Local) stop() {
	if l.server != nil {
		l.server.Stop()
		l.server = nil
	}
}
