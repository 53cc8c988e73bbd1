package llama

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"osagent/backend/internal/gguf"
	"osagent/internal/datadir"
	"osagent/internal/proc"
)

// embeddingContext holds a passage in any language. The whole of it must fit in one batch.
const embeddingContext = 1024

// Embedding is a llama-server that only embeds. It belongs to this process and not to the
// keeper, so it never takes the chat model's place.
type Embedding struct{ server *server }

// StartEmbedding returns once the model is loaded. A model that names no way to pool its tokens needs meanPooling.
func StartEmbedding(ctx context.Context, dir datadir.Dir, model string, meanPooling bool) (*Embedding, error) {
	program, err := FindServer(dir)
	if err != nil {
		return nil, err
	}
	port, err := freePort("0")
	if err != nil {
		return nil, err
	}
	s := &server{spec: Spec{Model: model}, key: rand.Text(), logPath: dir.Runtime("embedding.log"), url: &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}}
	_ = os.Remove(s.logPath) // another process's server may be writing to it
	log, err := os.OpenFile(s.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	metadata, _ := gguf.Read(model) // the server explains a bad file better
	tokens := strconv.Itoa(min(cmp.Or(metadata.ContextSize(), embeddingContext), embeddingContext))
	arguments := []string{"-m", model, "--host", "127.0.0.1", "--port", port, "--embeddings", "-c", tokens, "-b", tokens, "-ub", tokens, "-np", "1"}
	if meanPooling {
		arguments = append(arguments, "--pooling", "mean")
	}
	help, _ := exec.CommandContext(ctx, program, "--help").CombinedOutput()
	for _, flag := range [][]string{{"--offline"}, {"--no-webui"}, {"--cache-ram", "0"}} {
		if strings.Contains(string(help), flag[0]) {
			arguments = append(arguments, flag...)
		}
	}
	cmd := exec.Command(program, arguments...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "LLAMA_API_KEY="+s.key), log, log
	if s.tree, err = proc.Start(cmd, true); err != nil {
		return nil, err
	}
	if err := s.awaitLoad(ctx); err != nil {
		s.tree.Kill()
		return nil, err
	}
	return &Embedding{s}, nil
}

// Address returns the base of its API, and its key.
func (e *Embedding) Address() datadir.Address {
	return datadir.Address{URL: e.server.url.String() + "/v1", Token: e.server.key}
}

// Exited reports whether the server has ended.
func (e *Embedding) Exited() bool { return e.server.tree.Exited() }

// Stop ends the server.
func (e *Embedding) Stop() { e.server.tree.Kill() }
