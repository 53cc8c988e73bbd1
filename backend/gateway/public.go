package gateway

import (
	"net/http"
	"reflect"

	"osagent/backend/engine"
	"osagent/backend/gateway/internal/completion"
	"osagent/backend/protocol"
)

// operation is a route that is open to keys, and is in the OpenAPI description.
type operation struct {
	pattern, id, summary string
	endpoint
	// query names its parameters, which are text that it needs.
	query []string
}

// endpoint is a handler, and the types that it takes and gives. Events is that of its stream, if it has one.
type endpoint struct {
	http.HandlerFunc
	in, out, events reflect.Type
}

// rawBytes is the type of a body that is not JSON.
type rawBytes struct{}

// operations is all that a key can reach. Whatever is not listed here takes the service's own token.
func (g *gateway) operations() []operation {
	const chat = "/api/chats/{id}"
	e, id := g.engine, func(r *http.Request) string { return r.PathValue("id") }
	return []operation{
		{"POST /api/chats", "createChat", "Make a chat", route(func(r *http.Request, request protocol.NewChat) (protocol.Chat, error) {
			return g.session(r).createChat(request)
		}), nil},
		{"POST " + chat + "/messages", "sendMessage", "Start a task, or add to the one at work", route(g.sendMessage), nil},
		{"GET " + chat, "getChat", "Get a chat with its log", route(func(r *http.Request, _ none) (protocol.Snapshot, error) {
			return e.Snapshot(r.Context(), id(r))
		}), nil},
		{"GET " + chat + "/events", "followChat", "Follow a chat: a snapshot, then each event", endpoint{
			HandlerFunc: g.follow, events: reflect.TypeFor[protocol.Tagged[protocol.Event]](),
		}, nil},
		{"POST " + chat + "/answer", "answer", "Answer the approval or question that a chat waits on", route(func(r *http.Request, answer protocol.Answer) (none, error) {
			s := g.session(r)
			return none{}, s.exclusively(func() error { return s.answer(r.Context(), id(r), answer) })
		}), nil},
		{"POST " + chat + "/stop", "stop", "Stop a chat's run", action(func(r *http.Request) error { return e.Stop(id(r)) }), nil},
		{"GET " + chat + "/runs/{run}/changes", "getChanges", "List what a run did to files", route(g.changes), nil},
		{"GET " + chat + "/runs/{run}/diff", "getDiff", "Get a run's change to one file", route(g.diff), []string{"path"}},
		{"POST " + chat + "/undo", "undo", "Put files back", route(g.restore(engine.UndoBook.Undo)), nil},
		{"POST " + chat + "/redo", "redo", "Take back an undo", route(g.restore(engine.UndoBook.Redo)), nil},
		{"DELETE " + chat, "deleteChat", "Delete a chat and its scratch folder", action(func(r *http.Request) error { return e.DeleteChat(id(r)) }), nil},
		{"POST /api/uploads", "upload", "Upload a file, to attach it to a message", endpoint{
			HandlerFunc: g.upload, in: reflect.TypeFor[rawBytes](), out: reflect.TypeFor[protocol.Location](),
		}, []string{"name"}},
		{"GET " + chat + "/artifacts/{artifact}", "download", "Download a file that the model has shared", endpoint{HandlerFunc: g.download, out: reflect.TypeFor[rawBytes]()}, nil},
		{"GET /v1/models", "listModels", "List the agents, as OpenAI lists models", route(g.listModels), nil},
		{"GET /v1/models/{model}", "getModel", "Get one of them", route(g.getModel), nil},
		{"POST /v1/chat/completions", "createChatCompletion", "Talk to an agent, as to a model of OpenAI's", endpoint{
			g.complete, reflect.TypeFor[completion.Request](), reflect.TypeFor[completion.Whole](), reflect.TypeFor[completion.Chunk](),
		}, nil},
	}
}

// handlePublic adds the operations to api, and returns them alone.
func (g *gateway) handlePublic(api *http.ServeMux) (public *http.ServeMux) {
	public = http.NewServeMux()
	for _, mux := range []*http.ServeMux{api, public} {
		mux.HandleFunc("GET /api/openapi.json", serveDescription)
		for _, o := range g.operations() {
			mux.HandleFunc(o.pattern, func(w http.ResponseWriter, r *http.Request) {
				if err := g.session(r).checkOwnership(r.PathValue("id"), r.PathValue("run")); err != nil {
					fail(w, r, err)
				} else {
					o.ServeHTTP(w, r)
				}
			})
		}
	}
	public.HandleFunc("/v1/", noRoute)
	public.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		fail(w, r, forbidden("a key cannot use "+r.Method+" "+r.URL.Path+"; GET /api/openapi.json lists what it can"))
	})
	return public
}

func (g *gateway) sendMessage(r *http.Request, message protocol.Message) (started protocol.Started, err error) {
	s := g.session(r)
	err = s.exclusively(func() error {
		started, err = s.submit(r.PathValue("id"), message)
		return err
	})
	return started, err
}

func (g *gateway) upload(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > engine.MaxUploadBytes {
		fail(w, r, engine.ErrUploadTooLarge)
	} else if staged, err := g.engine.Composer().Upload(r.URL.Query().Get("name"), r.Body); err != nil {
		fail(w, r, err)
	} else {
		reply(w, http.StatusOK, staged)
	}
}

func (g *gateway) follow(w http.ResponseWriter, r *http.Request) {
	watcher, err := g.engine.Watch(r.PathValue("id"))
	if err != nil {
		fail(w, r, err)
		return
	}
	defer watcher.Close()
	for events := newEventStream(w); err == nil; {
		var next []protocol.Event
		if next, err = events.await(r.Context(), watcher); err != nil {
			_ = sendEvent(events, "error", protocol.Failure{Error: err.Error()}) // the client may be what has gone
		}
		for i := 0; i < len(next) && err == nil; i++ {
			err = sendEvent(events, "", protocol.Tagged[protocol.Event]{Value: next[i]})
		}
	}
}

func (g *gateway) handleKeys(api *http.ServeMux) {
	e := g.engine
	api.Handle("GET /api/keys", route(func(*http.Request, none) ([]protocol.Key, error) { return e.Keys().List() }))
	api.Handle("POST /api/keys", route(func(_ *http.Request, request protocol.KeyRequest) (protocol.Key, error) { return e.Keys().Add(request) }))
	api.Handle("DELETE /api/keys/{key}", action(func(r *http.Request) error { return e.Keys().Revoke(r.PathValue("key")) }))
}
